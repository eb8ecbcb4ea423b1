"""Checks with no Python, as a claim file writes them: `data`, `command`, `notebook` and `lean`."""

import re
import shlex
from typing import Any

from ledger.outcomes import OutsideKind
from ledger.read.keys import OUTSIDE_KEYS
from ledger.read.model import Check
from ledger.read.nodes import Node, Sequence
from ledger.read.values import Values

_SHELL = re.compile(r"\|\|?|&&?|;|[12]?>>?.*|<")
_SCALE = re.compile(r"(?=.*[1-9])(?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:[eE][-+]?\d{1,2})?", re.ASCII)


def read_outside(values: Values, kind: OutsideKind, node: Node) -> Check | None:
    fields = values.fields(node, f"a `{kind}` check", OUTSIDE_KEYS[kind])
    if kind not in fields:
        values.fault(node, f"`{kind}` needs a value. Add it.")
        return None
    options: dict[str, Any] = {}
    for key, value in fields.items():
        if key == "command":
            options["arguments"] = _arguments(values, value)
        elif key == "names":
            options[key] = _names(values, value)
        elif key == "scale":
            options[key] = _scales(values, value)
        elif key != kind:
            options[key] = values.text_of(value, f"`{key}`")
    target = (
        shlex.join(options["arguments"]) if kind == "command" else values.text_of(fields[kind], f"`{kind}`")
    )
    if kind == "lean" and not re.fullmatch(r"(?:[^\s,«-]|«[^»]*»)+", target):
        values.fault(
            fields[kind], "name one Lean theorem, as in Nat.add_comm. List several as separate checks."
        )
    return Check(kind, target, options)


def _arguments(values: Values, node: Node) -> list[str]:
    if isinstance(node, Sequence):
        return [values.text_of(item, "an argument") for item in node]
    words = shlex.shlex(values.text_of(node, "`command`"), posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""  # a backslash is Windows's slash
    try:
        arguments = list(words)
    except ValueError:
        values.fault(node, "a quote in the command is never closed. Close it.")
        return []
    if not arguments or any(map(_SHELL.fullmatch, arguments)):
        values.fault(
            node, "a command is one program, run with no shell. Put pipes and redirections in a script."
        )
    return arguments


def _names(values: Values, node: Node) -> dict[str, list[str]]:
    names = {}
    for heading, (key, others) in values.pairs(node, "`names`").items():
        names[heading] = [values.text_of(other, "a heading") for other in values.items(others)]
        if not heading.strip() or not names[heading] or not all(names[heading]):
            values.fault(key, f"{heading!r} needs the file's name for it. Put a name with a comma in quotes.")
    return names


def _scales(values: Values, node: Node) -> dict[str, str]:
    pairs = values.pairs(node, "`scale`") if isinstance(node, list) else {"*": (node, node)}
    scales = {heading: values.text_of(factor, "a scale") for heading, (_, factor) in pairs.items()}
    if not all(map(_SCALE.fullmatch, scales.values())):
        values.fault(node, "a scale is a positive number, such as 100 or 0.001.")
    return scales
