"""Steps as the JSON that `kernel/certificate.py` reads."""

from typing import Any

from flint import fmpq

from ledger.formula.language.terms import NUMBER, Node
from ledger.formula.tactics.proof import Step
from ledger.formula.theory.operations import SIZED


def encode(steps: list[Step]) -> dict[str, Any]:
    terms: list[list[Any]] = []
    places: dict[Node, int] = {}

    def place_of(node: Node) -> int:
        if node not in places:
            entry: list[Any] = [node.op, str(fmpq(*node.ratio)) if node.op == "num" else node.name]
            entry += map(place_of, node.args)
            if (
                node.op in SIZED
                or node.op == "undefined"
                or (node.op in ("sym", "random") and node.shape != NUMBER)
            ):
                entry.append([node.shape.sort, *([*size.names, size.extra] for size in node.shape.sizes)])
            places[node] = len(terms)
            terms.append(entry)
        return places[node]

    def encoded(item: Any) -> Any:
        if isinstance(item, Node):
            return place_of(item)
        if isinstance(item, dict):
            return {key: encoded(part) for key, part in item.items()}
        return item if isinstance(item, str) else [encoded(part) for part in item]

    return {"steps": encoded(steps), "terms": terms}
