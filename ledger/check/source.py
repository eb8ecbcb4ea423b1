"""What a check's own code shows: its text, the comparisons that it promises, and the names it reaches."""

import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from ledger.check.log import Site

_COMPARISONS = (
    "equal",
    "close",
    "less",
    "at_most",
    "agrees",
    "mean_at_most",
    "formula",
    "reproduces",
    "ranges",
)
_RANDOM_NAMES = frozenset(("rng", "default_rng", "given", "Random", "PRNGKey", "rvs"))
_TOLERANT_NAMES = frozenset(("allclose", "isclose", "almosteq", "approx", "array_equal"))
LEAST_SHARE_COMPARED = 0.1


def unwrapped(function: Any) -> Any:
    """The function as its author wrote it, below its decorators."""
    hypothesis = getattr(function, "hypothesis", None)
    inner = hypothesis.inner_test if hypothesis else getattr(function, "__wrapped__", None)
    return unwrapped(inner) if inner else function


def _lines_of(module: object) -> list[str] | None:
    """Set only for the user's modules, by the worker that compiled them."""
    return getattr(getattr(module, "__loader__", None), "compiled_source", None)


class Source(NamedTuple):
    code: CodeType
    lines: list[str]

    @classmethod
    def of(cls, function: Any) -> "Source | None":
        code, module = getattr(function, "__code__", None), sys.modules.get(function.__module__)
        lines = _lines_of(module)
        if not (code and lines and code.co_filename == getattr(module, "__file__", None)):
            return None
        last = max([end or 0 for _, end, _, _ in code.co_positions()])
        return cls(code, lines[code.co_firstlineno - 1 : last])

    def neglected(self, sites: list[Site], examples: int) -> tuple[int, str] | None:
        """The first comparison that stands under no condition and yet hardly ran: its line and its call."""
        reached: dict[int, int] = {}
        for site in sites:
            if site.file == self.code.co_filename:
                line = site.line - self.code.co_firstlineno + 1
                reached[line] = reached.get(line, 0) + site.examples
        enough = {line for line, count in reached.items() if count >= LEAST_SHARE_COMPARED * examples}
        evidence = self.code.co_varnames[0]
        if all(f"{evidence}." not in text or line in enough for line, text in enumerate(self.lines, 1)):
            return None
        for call in _promised("\n".join(self.lines), evidence):
            if enough.isdisjoint(range(call.lineno, call.end_lineno + 1)):
                return call.lineno + self.code.co_firstlineno - 1, call.func.attr
        return None


def _promised(text: str, evidence: str) -> Iterator[Any]:
    """The comparisons in `text`, less those in a branch, a handler or a control, which need not run."""
    import ast

    def visit(node: ast.AST) -> Iterator[ast.Call]:
        is_control = isinstance(node, ast.With) and f"{evidence}.control(" in ast.unparse(node.items[0])
        if is_control or isinstance(node, ast.If | ast.IfExp | ast.Match | ast.ExceptHandler | ast.BoolOp):
            return
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), call)) if name == evidence and call in _COMPARISONS:
                yield node
        for child in ast.iter_child_nodes(node):
            yield from visit(child)

    if text.startswith(("@", "def ")):  # not a lambda, nor a function made by another
        yield from visit(ast.parse(text))


class Habits(NamedTuple):
    draws_at_random: bool  # so it is evidence, however exact its arithmetic
    compares_by_itself: bool  # so a truth value that it hands over may hide any tolerance


def habits_of(function: Any) -> Habits:
    """Judged by the names in `function` and in the user's functions that it reaches."""
    names: set[str] = set()
    seen: set[object] = set()
    pending = [function]
    while pending:
        if (function := pending.pop()) in seen or not isinstance(function, FunctionType):
            continue
        seen.add(function)
        own = _names(function.__code__)
        names |= own
        values = [function.__globals__[name] for name in own if name in function.__globals__]
        for value in values:  # grows, for `helpers.draw()`
            if isinstance(value, ModuleType) and _lines_of(value) and value not in seen:
                seen.add(value)
                values += [vars(value)[name] for name in own if name in vars(value)]
            elif isinstance(value, FunctionType) and _lines_of(sys.modules.get(value.__module__)):
                pending.append(unwrapped(value))
            elif "random" in type(value).__module__:
                names.add("rng")
    random = any(name in _RANDOM_NAMES or name.startswith("rand") or name.endswith("_rng") for name in names)
    return Habits(random, not names.isdisjoint(_TOLERANT_NAMES))


def _names(code: CodeType) -> set[str]:
    names = {*code.co_names, *code.co_varnames}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names(constant)
    return names
