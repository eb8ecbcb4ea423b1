"""The dependency graph. `layout` sees only numbered boxes and gives their places; the template draws them."""

import json
from dataclasses import dataclass
from graphlib import TopologicalSorter

from ledger.records import Entry
from ledger.report.html import layout
from ledger.report.html.memo import Memo, memo_key
from ledger.report.html.relations import Relations

MAX_NODES = 300
MAX_SPAN = 2_000  # arrows, each counted once for every layer that it crosses: the cost of a layout
MAX_LINE = 30
_SHORT_ID = 12
_CHARACTER_WIDTH = 6.7  # of the labels' monospaced font, in pixels
_PADDING = 32

Parents = dict[str, list[str]]


@dataclass(frozen=True)
class Node:
    entry: Entry
    label: list[str]  # one or two lines
    x: float
    y: float
    width: int
    height: int = layout.BOX_HEIGHT


@dataclass(frozen=True)
class Edge:
    parent: Entry
    child: Entry
    path: str


@dataclass(frozen=True)
class Drawing:
    """One connected part of the graph."""

    width: int
    height: int
    nodes: list[Node]
    edges: list[Edge]


@dataclass(frozen=True)
class Graph:
    drawings: list[Drawing]  # none if it is too large
    linked: int  # entries with an arrow to or from them
    max_nodes: int = MAX_NODES
    max_span: int = MAX_SPAN


def draw(relations: Relations, memo: Memo) -> Graph:
    linked = [
        name for name in relations.entries if relations.parents.get(name) or name in relations.dependants
    ]
    if not linked or len(linked) > MAX_NODES:
        return Graph([], len(linked))
    parents = _without_shortcuts(relations.parents)
    if _span(parents) > MAX_SPAN:
        return Graph([], len(linked))
    parts = sorted(_connected_parts(linked, parents), key=len, reverse=True)
    drawings = [_drawing([relations.entries[name] for name in part], parents, memo) for part in parts]
    return Graph(drawings, len(linked))


def _without_shortcuts(parents: Parents) -> Parents:
    """The transitive reduction: an arrow is dropped if a longer path joins the same two entries."""
    ancestors: dict[str, set[str]] = {}
    reduced = {}
    for name in TopologicalSorter(parents).static_order():
        direct = parents.get(name, [])
        indirect = set[str]().union(*(ancestors[parent] for parent in direct))
        reduced[name] = [parent for parent in direct if parent not in indirect]
        ancestors[name] = indirect.union(direct)
    return reduced


def _span(parents: Parents) -> int:
    layer: dict[str, int] = {}
    for name in TopologicalSorter(parents).static_order():
        layer[name] = 1 + max((layer[parent] for parent in parents[name]), default=0)
    return sum(layer[name] - layer[parent] for name in parents for parent in parents[name])


def _connected_parts(linked: list[str], parents: Parents) -> list[list[str]]:
    part_of = {name: index for index, name in enumerate(linked)}
    parts = {index: [name] for name, index in part_of.items()}
    for name in linked:
        for parent in parents[name]:
            if part_of[name] != part_of[parent]:
                absorbed = parts.pop(part_of[name])
                parts[part_of[parent]] += absorbed
                part_of.update(dict.fromkeys(absorbed, part_of[parent]))
    return list(parts.values())


def _label(name: str) -> list[str]:
    """A long id is broken after the punctuation nearest its middle, which keeps the graph narrow."""
    breaks = [index + 1 for index, character in enumerate(name[:-1]) if character in ".:-_"]
    lines = [name]
    if breaks and len(name) > _SHORT_ID:
        middle = min(breaks, key=lambda index: abs(2 * index - len(name)))
        lines = [name[:middle], name[middle:]]
    return [line if len(line) <= MAX_LINE else line[: MAX_LINE - 1] + "…" for line in lines]


def _width(name: str) -> int:
    return round(max(map(len, _label(name))) * _CHARACTER_WIDTH) + _PADDING


def _drawing(entries: list[Entry], parents: Parents, memo: Memo) -> Drawing:
    number = {entry["id"]: index for index, entry in enumerate(entries)}
    shape = list(map(_width, number)), [[number[parent] for parent in parents[name]] for name in number]
    kept = memo(memo_key(layout.__file__, repr(shape)), lambda: json.dumps(layout.lay_out(*shape)))
    width, height, corners, arrows = json.loads(kept)
    nodes = [
        Node(entry, _label(entry["id"]), x, y, _width(entry["id"]))
        for entry, (x, y) in zip(entries, corners, strict=True)
    ]
    edges = [Edge(entries[parent], entries[child], path) for parent, child, path in arrows]
    return Drawing(width, height, nodes, edges)
