"""An entry of `for`: a symbol, its shape, and the facts that its kind gives."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger.formula.language.faults import FormulaError, suggestion
from ledger.formula.language.intervals import is_empty
from ledger.formula.language.meaning import RESERVED, Reader, build, written
from ledger.formula.language.parser import KEYWORDS, parse_expression
from ledger.formula.language.shapes import make, sized
from ledger.formula.language.terms import (
    INFINITY,
    NUMBER,
    ONE,
    ZERO,
    Domain,
    Node,
    Shape,
    all_of,
    for_all,
    infinite,
    says,
    shaped,
    size_term,
    sym,
)
from ledger.formula.theory.kinds import BUILT_ON_ANOTHER, KINDS, Kind

_DOMAINS = {
    "real": Domain("real"),
    "positive": Domain("real", ZERO, open_low=True),
    "complex": Domain("complex"),
    "integer": Domain("integer"),
    "natural": Domain("integer", ZERO),
    "size": Domain("integer", ONE),
}
_ONE_EACH = "Give each symbol a kind of its own, as in {x: real, y: real}."
_INDEX = "k'"  # no symbol can have this name


class Meant(NamedTuple):
    """A kind, apart from any symbol of it."""

    name: str  # "real", "interval", "pd", "Normal", "sequence", ...
    shape: Shape
    facts_of: Callable[[Node], list[Node]]
    parameters: Mapping[str, Node] = {}  # by the names in its signature; an interval has `low` and `high`
    inner: "Meant | None" = None  # the kind that a `sequence`, `random` or `iid` is built on
    random: bool = False


class Declared(NamedTuple):
    term: Node
    kind: Meant
    facts: tuple[Node, ...]
    domain: Domain | None = None  # of a number that is not random: a box around its values


def check_name(name: str) -> None:
    if "," in name:
        raise FormulaError(f"`{name[:40]}` names several symbols. {_ONE_EACH}")
    if name in RESERVED or name in KEYWORDS or not name.isidentifier():
        cause = "is a constant" if name in RESERVED else "is not a name"
        raise FormulaError(f"`{name[:40]}` {cause}, so it takes no domain. Give the symbol another name.")


def declare(name: str, kind_text: str | Sequence[str], reader: Reader) -> Declared:
    check_name(name)
    if kind_text == "size":
        reader.sizes.add(name)
    if isinstance(kind_text, str) and kind_text in _DOMAINS:
        return _number(name, kind_text)
    if kind_text == "":
        raise FormulaError(f"`{name}` has no kind. {_ONE_EACH}")
    if isinstance(kind_text, str) and kind_text.startswith("(") and "," in kind_text:
        raise FormulaError(
            f"The interval of `{name}` has an open end. Write [low, high], and exclude the end under `given`."
        )
    try:
        if isinstance(kind_text, str):
            kind = read_kind(parse_expression(kind_text), reader)
        else:
            kind = read_kind(Node("list", tuple(map(parse_expression, kind_text))), reader)
    except FormulaError as error:
        raise FormulaError(f"In the domain of `{name}`: {error}") from None
    term = Node("random" if kind.random else "sym", name=name, shape=kind.shape)
    if kind.random:
        sizes = {size_name for size in kind.shape.sizes for size_name in size.names}
        reader.laws[name] = all_of(*kind.facts_of(term)).free - sizes
    domain = _DOMAINS.get(kind.name)
    if kind.name == "interval" and not any(end.free for end in kind.parameters.values()):
        domain = Domain("real", *(None if infinite(end) else end for end in kind.parameters.values()))  # type: ignore[arg-type]
    elif kind.name == "interval":
        reader.used.add(name)  # it constrains the symbols in its ends
        domain = Domain("real")
    return Declared(term, kind, tuple(kind.facts_of(term)), domain)


@lru_cache(maxsize=256)
def _number(name: str, kind_name: str) -> Declared:
    kind = read_kind(written(kind_name), Reader({}))
    return Declared(sym(name), kind, tuple(kind.facts_of(sym(name))), _DOMAINS[kind_name])


def read_kind(node: Node, reader: Reader) -> Meant:
    if node.op == "list":
        return _interval(node.args, reader)
    if node.op not in ("sym", "call") or not (node.name in KINDS or node.name in BUILT_ON_ANOTHER):
        hint = suggestion(node.name, {*KINDS, *BUILT_ON_ANOTHER}) if node.name else ""
        raise FormulaError(
            f"Unknown domain{f' `{node.name[:40]}`' if node.name else ''}.{hint} A domain is real, positive,"
            " complex, integer, natural, [low, high], or a kind from docs/formulas.md such as vector(n)."
        )
    if node.name in BUILT_ON_ANOTHER:
        return _built_on_another(node.name, node.args, reader)
    positional = [arg for arg in node.args if arg.op != "keyword"]
    rows = [row for row in KINDS[node.name] if len(row.parameters) == len(positional)]
    if node.name == "Normal" and rows:
        rows = rows[reader.term(positional[0]).shape != NUMBER :]
    keywords = [arg.name for arg in node.args if arg.op == "keyword"]
    if not rows or len(set(keywords).intersection(rows[0].keywords)) != len(keywords):
        forms = (
            row.signature.replace(")", "".join(f", {word}=..." for word in row.keywords) + ")")
            for row in KINDS[node.name]
        )
        raise FormulaError(f"`{node.name}` is not written in its form. Write {' or '.join(forms)}.")
    return _from_row(rows[0], node.args, reader)


def _from_row(row: Kind, args: Sequence[Node], reader: Reader) -> Meant:
    given = dict(zip(row.parameters, (arg for arg in args if arg.op != "keyword"), strict=True))
    given |= {arg.name: arg.args[0] for arg in args if arg.op == "keyword"}
    sizes = {name: reader.size(arg) for name, arg in given.items() if name in ("m", "n")}
    values = {
        name: size_term(sizes[name]) if name in sizes else _fixed(arg, reader) for name, arg in given.items()
    }
    if "covariance" in values:
        shape = make("matmul", values["covariance"], values["centre"]).shape
        make("add", values["centre"], sized("zeros", shape))
    else:
        make("mul", ONE, *values.values())
        extent = tuple(sizes[letter] for letter in row.sizes.split())
        shape = Shape("function", extent) if row.sort == "function" else shaped(*extent)

    def facts_of(term: Node) -> list[Node]:
        facts = [build(fact, x=term, **values) for fact in row.facts]
        for word in row.keywords:
            if word in values:
                facts += [says(">=", values[word], ZERO), make(word, term, values[word])]
        return [*facts, make("law", term, *values.values(), name=row.name)] if row.sort == "law" else facts

    return Meant(row.name, shape, facts_of, values, random=row.sort == "law")


def _fixed(node: Node, reader: Reader) -> Node:
    term = reader.term(node)
    if term.random:
        raise FormulaError("A kind's parameters cannot be random.")
    return term


def _interval(ends: Sequence[Node], reader: Reader) -> Meant:
    if len(ends) != 2:
        raise FormulaError("An interval needs exactly two ends. Write [low, high].")
    low, high = (_fixed(end, reader) for end in ends)
    make("<=", low, high)
    if infinite(low) > 0 or infinite(high) < 0 or (not (low.free or high.free) and is_empty(low, high)):
        raise FormulaError("The interval is empty. Put the lower end first.")

    def facts_of(term: Node) -> list[Node]:
        bounds = [
            says("<=", a, b) for a, b in ((low, term), (term, high)) if not (infinite(a) or infinite(b))
        ]
        return bounds or [says("real", term)]

    return Meant("interval", NUMBER, facts_of, {"low": low, "high": high})


def _built_on_another(name: str, args: Sequence[Node], reader: Reader) -> Meant:
    count = name == "iid"
    if len(args) not in ((2,) if count else (0, 1)):
        usage = "iid(n, law)" if count else f"{name} or {name}(kind)"
        raise FormulaError(f"`{name}` is not written in its form. Write {usage}.")
    inner = read_kind(args[-1] if args else written("real"), reader)
    if count:
        return _iid(args[0], inner, reader)
    if inner.random or inner.shape.sort not in ("number", "array") or inner.name in ("size", "complex"):
        raise FormulaError(
            f"A `{name}` holds real numbers, vectors or matrices, and cannot hold `{inner.name}`."
        )
    if name == "random":
        return Meant(
            name, inner.shape, lambda x: [says("surely", p) for p in inner.facts_of(x)], {}, inner, True
        )

    def facts_of(term: Node) -> list[Node]:
        facts = inner.facts_of(make("term", term, sym(_INDEX))) if inner.name != "real" else []
        return [for_all(_INDEX, all_of(*facts), ZERO, INFINITY)] if facts else []

    return Meant(name, Shape("sequence", inner.shape.sizes), facts_of, {}, inner)


def _iid(count: Node, law: Meant, reader: Reader) -> Meant:
    if not law.random or law.inner or law.shape != NUMBER:
        raise FormulaError("`iid` takes the law of a number, as in iid(n, Normal(0, 1)).")
    size = reader.size(count)

    def facts_of(term: Node) -> list[Node]:
        *conditions, entry = law.facts_of(make("dot", sized("basis", shaped(size), sym(_INDEX)), term))
        return [*conditions, for_all(_INDEX, entry, ONE, size_term(size)), make("iid", term)]

    return Meant("iid", shaped(size), facts_of, {"n": size_term(size)}, law, True)
