"""A whole formula check: its symbols, its hypotheses and what it asserts."""

from collections.abc import Mapping
from typing import NamedTuple

from ledger.formula.language.declarations import Declared, check_name, declare
from ledger.formula.language.faults import FormulaError
from ledger.formula.language.meaning import Definition, Reader
from ledger.formula.language.parser import parse_expression
from ledger.formula.language.terms import Node, conjuncts, says, sym, walk
from ledger.records import FormulaSource

MAX_PARTS = 500  # symbols, definitions, hypotheses or lines


class Link(NamedTuple):
    """One thing that is asserted: a line, a link of a chain, or one side of an `and`."""

    name: str  # "line 2, link 1", or "" if it is the only one
    claim: Node
    written: Node


class Statement(NamedTuple):
    """Wherever the symbols' facts and the hypotheses are true, each link has a value and is true.

    With `defined`, only the points where every link has a value are meant. A hypothesis or a link that is
    random stands inside `surely`.
    """

    symbols: Mapping[str, Declared]
    hypotheses: tuple[Node, ...]
    links: tuple[Link, ...]
    defined: bool
    source: FormulaSource  # as typed, with only the definitions that it uses

    @property
    def facts(self) -> list[Node]:
        """All that may be assumed, apart from `defined`."""
        return [*(fact for symbol in self.symbols.values() for fact in symbol.facts), *self.hypotheses]


def read_statement(source: FormulaSource, *, internal: bool = False) -> Statement:
    """The meaning of a formula check, or a FormulaError. `internal` allows what only lemmas may name."""
    if not source["formula"]:
        raise FormulaError("The formula has no line.")
    if max(len(source.get(key, ())) for key in ("formula", "for", "let", "given")) > MAX_PARTS:  # type: ignore[arg-type]
        raise FormulaError(
            f"A formula may have {MAX_PARTS} lines, symbols, definitions and hypotheses. Split it."
        )
    try:
        return _read(source, internal)
    except RecursionError:
        raise FormulaError("The formula nests too deeply once its definitions are written out.") from None


class _Part(NamedTuple):
    """A fault that is raised within this block lies in this part of the check."""

    key: str
    place: str | int

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, FormulaError):
            error.part = error.part or self


def _read(source: FormulaSource, internal: bool) -> Statement:
    terms: dict[str, Node] = {}
    definitions = read_definitions(source.get("let", {}))
    reader, symbols = Reader(terms, definitions, internal=internal), {}
    for name, kind in source.get("for", {}).items():
        with _Part("for", name):
            if name in definitions:
                raise FormulaError(f"`{name[:40]}` stands under both `for` and `let`. Keep one.")
            symbols[name] = declare(name, kind, reader)
            terms[name] = symbols[name].term
    hypotheses: list[Node] = []
    defined = False
    for position, text in enumerate(source.get("given", ())):
        with _Part("given", position):
            for part in conjuncts(parse_expression(text)):
                if part is sym("defined"):
                    defined = True
                else:
                    hypotheses += map(for_all_outcomes, conjuncts(reader.proposition(part)))
    links: list[Link] = []
    for position, text in enumerate(source["formula"]):
        with _Part("formula", position):
            line = f"line {position + 1}" if len(source["formula"]) > 1 else ""
            found = _links(line, parse_expression(text), reader)
            if "Derivative" in text or definitions:
                _refuse_discrete_derivatives(found, symbols)
            links += found
    kept = {name: symbol for name, symbol in symbols.items() if name in reader.used or symbol.domain is None}
    typed = source.copy()
    if definitions:
        used = zip(source["let"].items(), definitions, strict=True)
        typed["let"] = dict(entry for entry, name in used if name in reader.used)
    return Statement(kept, tuple(hypotheses), tuple(links), defined, typed)


def _refuse_discrete_derivatives(links: list[Link], symbols: Mapping[str, Declared]) -> None:
    """`Derivative(f, x, n)` looks like the n-th derivative, and would be read as one in x and then in n."""
    for node in walk(*(link.claim for link in links)):
        symbol = symbols.get(node.name) if node.op == "Derivative" else None
        if symbol and node.args[1] is symbol.term and symbol.domain and symbol.domain.kind == "integer":
            raise FormulaError(
                f"`{node.name[:40]}` is an integer, so there is no derivative in it. The order of a"
                " `Derivative` is written as a number, as in Derivative(f, x, 2)."
            )


def read_definitions(texts: Mapping[str, str]) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    for head_text, body in texts.items():
        with _Part("let", head_text):
            head = parse_expression(head_text)
            parameters = tuple(arg.name for arg in head.args if arg.op == "sym")
            if head.op not in ("sym", "call") or len(set(parameters)) != len(head.args):
                raise FormulaError(
                    f"`{head_text[:40]}` is not a name, or one with parameters such as h(u, v)."
                )
            for name in (head.name, *parameters):
                check_name(name)
            if head.name in definitions:
                raise FormulaError(f"`{head.name[:40]}` is defined twice. Keep one.")
            definitions[head.name] = Definition(parameters, parse_expression(body), len(definitions))
    return definitions


def for_all_outcomes(claim: Node) -> Node:
    return says("surely", claim) if claim.random else claim


def _links(line: str, node: Node, reader: Reader) -> list[Link]:
    parts = []
    for part in conjuncts(node):
        if part.op == "chain" and len(part.args) > 2:
            parts += [Node("chain", part.args[i : i + 2], link) for i, link in enumerate(part.name.split())]
        else:
            parts.append(part)
    names = (
        [f"{line}, link {i + 1}".removeprefix(", ") for i in range(len(parts))] if len(parts) > 1 else [line]
    )
    return [
        Link(name, for_all_outcomes(reader.proposition(part)), part)
        for name, part in zip(names, parts, strict=True)
    ]
