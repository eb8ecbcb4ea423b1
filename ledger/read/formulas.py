"""A formula check's keys, and the definitions at the top of a claim file."""

from ledger.formula.language.faults import FormulaError
from ledger.formula.language.parser import is_statement
from ledger.formula.language.statement import read_definitions, read_statement
from ledger.read.model import Check
from ledger.read.nodes import Mapping, Node, Scalar, Sequence
from ledger.read.values import Values
from ledger.records import FormulaSource

_SPLIT = (
    "YAML has split this at a comma, since it stands inside [...] or {...}. Put it in single quotes, or give"
    " each entry a line of its own."
)


def read_shared_definitions(values: Values, node: Node) -> dict[str, str]:
    """A claim file's `let`."""
    earlier_faults, nodes = len(values.faults), _entries(values, node, "`let`")
    texts = {head: values.text_of(body, "a definition") for head, body in nodes.items()}
    if len(values.faults) == earlier_faults:
        try:
            read_definitions(texts)
            return texts
        except FormulaError as error:
            values.fault(nodes[str(error.part[1])] if error.part else node, f"bad definition: {error}")
    return {}


def read_formula(values: Values, fields: dict[str, Node], shared: dict[str, str]) -> Check:
    earlier_faults = len(values.faults)
    lists = {key: _lines(values, fields.get(key)) for key in ("formula", "given")}
    for node in (*lists["formula"], *lists["given"]):
        _refuse_run_together(values, node)
    tables = {
        key: _entries(values, fields[key], f"`{key}`") if key in fields else {} for key in ("for", "let")
    }
    source: FormulaSource = {"formula": [values.text_of(line, "a formula") for line in lists["formula"]]}
    if tables["for"]:
        source["for"] = {name: _kind(values, kind) for name, kind in tables["for"].items()}
    own = {head: values.text_of(body, "a definition") for head, body in tables["let"].items()}
    hidden = {_name(head) for head in (*own, *tables["for"])}
    if definitions := {head: body for head, body in shared.items() if _name(head) not in hidden} | own:
        source["let"] = definitions
    if lists["given"]:
        source["given"] = [values.text_of(line, "a hypothesis") for line in lists["given"]]
    if len(values.faults) == earlier_faults:
        try:
            source = read_statement(source).source
        except FormulaError as error:
            key, place = error.part or ("", "")
            culprit = lists[key][place] if isinstance(place, int) else tables.get(key, {}).get(place)
            values.fault(culprit or fields["formula"], f"bad formula: {error}")
    return Check("formula", "; ".join(source["formula"]), source)


def _refuse_run_together(values: Values, node: Node) -> None:
    """`-x > 0` over `-y > 0` is a list that lacks its spaces, and would be read as `-x > 0 - y > 0`."""
    lines = values.typed_lines(node) if isinstance(node, Scalar) else []
    if len(lines) > 1 and all(map(is_statement, lines)):
        values.fault(
            node,
            "each of these lines is a statement, and YAML joins them into one. For a list, start each with a"
            " dash and a space. For one statement, end a line with its operator.",
        )


def _name(head: str) -> str:
    return head.partition("(")[0].strip()


def _kind(values: Values, node: Node) -> str | list[str]:
    if isinstance(node, Sequence):
        return [values.text_of(end, "an interval's end") for end in _lines(values, node)]
    return values.text_of(node, "a domain")


def _lines(values: Values, node: Node | None) -> list[Node]:
    items = values.items(node)
    return [] if _is_split(values, items) else items


def _entries(values: Values, node: Node, what: str) -> dict[str, Node]:
    if isinstance(node, Mapping) and _is_split(values, node):
        return {}
    return {name: value for name, (_, value) in values.pairs(node, what).items()}


def _is_split(values: Values, nodes: list[Node]) -> bool:
    """Whether a bracket opens in one of these texts and closes in a later one. That is a fault."""
    texts = [node for node in nodes if isinstance(node, Scalar) and not node.style]
    opened = [text.value.count("(") - text.value.count(")") for text in texts]
    for place, text in enumerate(texts):
        if opened[place] > 0 and min(opened[place:]) < 0:
            values.fault(text, f"`{text.value[:40]}` is cut short. {_SPLIT}")
            return True
    return False
