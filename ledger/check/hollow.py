"""Comparisons that a check's text shows to be hollow: they never ran, or both sides are one thing.

The text is that of the check, and of the helpers to which it hands its evidence.
"""

import ast
import sys
from collections.abc import Iterator
from functools import cached_property
from types import MethodType
from typing import Any

from ledger.check.finding import EMPTY, OWN_MEAN, SELF_COMPARISON, Finding
from ledger.check.log import KINDS, LEAST_SHARE_COMPARED, Log
from ledger.check.source import Source, unwrapped

_NEGLECTED = (
    "`{}` on line {} ran seldom or never. Look for an empty loop or an early return above it, "
    "or put it under an `if` where that is meant."
)
_IDLE_HELPER = (
    "the call of `{}` on line {} compared nothing. Look for an empty list of cases, "
    "or put the call under an `if` where that is meant."
)
_SAME_ARGUMENTS = "the call of `{}` on line {} hands it one value for both sides. Use a second route."
_HELD = "self.*"  # the name of the evidence in a method whose object holds it
_SAME_CALL = Finding(
    "passed",
    detail="both sides are the same call. Reach one by an independent route or, "
    "if the point is that it repeats, add a control.",
    needs_control=True,
)
_BRANCHES = (ast.If, ast.IfExp, ast.Match, ast.ExceptHandler, ast.BoolOp)
_DEFERRED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.GeneratorExp)
_LEAVING = (ast.Return, ast.Continue, ast.Break)


class _Function:
    """A function's syntax, and the name under which it knows the evidence."""

    def __init__(self, node: ast.FunctionDef, home: Any, offset: int, evidence: str) -> None:
        self.node, self.home, self.offset, self.evidence = node, home, offset, evidence
        self.file: str = home.__code__.co_filename
        self.nodes = [part for statement in node.body for part in ast.walk(statement)]
        self.calls = [part for part in self.nodes if isinstance(part, ast.Call)]

    @classmethod
    def of(cls, function: Any, evidence: str) -> "_Function | None":
        if not (source := Source.of(function)):
            return None
        indented = source.lines[0][:1].isspace()
        try:
            node: Any = ast.parse("\n".join(["if 1:"] * indented + source.lines)).body[0]
        except SyntaxError:  # a lambda, in the middle of a statement
            return None
        node = node.body[0] if indented else node
        offset = source.code.co_firstlineno - 1 - indented
        return cls(node, function, offset, evidence) if isinstance(node, ast.FunctionDef) else None

    def places(self, call: ast.Call) -> list[tuple[str, int]]:
        return [(self.file, self.offset + line) for line in range(call.lineno, (call.end_lineno or 0) + 1)]

    def method(self, node: ast.AST) -> str:
        """The method of the evidence that `node` calls, if any."""
        match node:
            case ast.Call(ast.Attribute(ast.Name(self.evidence), name)):
                return name
            case ast.Call(ast.Attribute(ast.Attribute(ast.Name("self")), name), args) if (
                self.evidence == _HELD
            ):
                return name if name == "control" or len(args) == 2 else ""
        return ""

    def helper(self, call: ast.Call) -> "_Function | None":
        """The user's function that `call` runs, if it has the evidence."""
        if self.method(call):
            return None
        given: list[tuple[Any, ast.expr]] = [
            *enumerate(call.args),
            *((k.arg, k.value) for k in call.keywords),
        ]
        slot = next((key for key, value in given if _name(value) == self.evidence), None)
        if local := self._local_functions.get(_name(call.func)):
            names = [argument.arg for argument in (*local.args.posonlyargs, *local.args.args)]
            return _Function(local, self.home, self.offset, _parameter(names, slot) or self.evidence)
        if slot is None:
            return self._method_of_holder(call)
        callee = self._global(call.func)
        bound = isinstance(callee, MethodType)
        callee = unwrapped(callee.__func__ if bound else callee)
        if not (code := getattr(callee, "__code__", None)):
            return None
        return _Function.of(callee, _parameter(list(code.co_varnames[bound : code.co_argcount]), slot))

    def _method_of_holder(self, call: ast.Call) -> "_Function | None":
        """As in `Comparer(ev).each(cases)`."""
        if not isinstance(call.func, ast.Attribute):
            return None
        made = self.value(call.func.value)
        if not (isinstance(made, ast.Call) and self.evidence in map(_name, ast.walk(made))):
            return None
        return _Function.of(getattr(self._global(made.func), call.func.attr, None), _HELD)

    def _global(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr, None)
        for statement in self.nodes:
            if isinstance(statement, ast.ImportFrom):
                for alias in statement.names:
                    if (alias.asname or alias.name) == _name(node):
                        return getattr(sys.modules.get(statement.module or ""), alias.name, None)
        return None if _name(node) in self._bindings else self.home.__globals__.get(_name(node))

    def compares_with_itself(self, call: ast.Call) -> bool:
        """Whether `call` gives one name to the two parameters that this function's one comparison takes."""
        comparisons = [own for own in self.calls if self.method(own) in KINDS]
        if len(comparisons) != 1 or KINDS[self.method(comparisons[0])] == "reported":
            return False
        names = [argument.arg for argument in self.node.args.args if argument.arg != "self"]
        given = dict(zip(names, map(_name, call.args), strict=False))
        sides = [_name(side) for side in comparisons[0].args]
        rebound = any(
            isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store) and n.id in sides for n in self.nodes
        )
        return (
            len(sides) == 2
            and not rebound
            and bool(given.get(sides[0]))
            and given[sides[0]] == given.get(sides[1])
        )

    @cached_property
    def _local_functions(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.nodes if isinstance(node, ast.FunctionDef)}

    @cached_property
    def _bindings(self) -> dict[str, ast.expr | None]:
        """Each local name, with its value if one plain assignment is all that binds it."""
        plain = {
            id(target): node.value
            for node in self.nodes
            if isinstance(node, ast.Assign)
            for target in node.targets
        }
        bindings: dict[str, ast.expr | None] = {}
        for node in (*ast.walk(self.node.args), *self.nodes):
            if isinstance(node, ast.arg):
                bindings[node.arg] = None
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                bindings[node.id] = None if node.id in bindings else plain.get(id(node))
        return bindings

    def value(self, node: ast.expr) -> ast.expr:
        return self._bindings.get(_name(node)) or node

    def original(self, node: ast.expr) -> ast.expr:
        """`a`, for `a.copy()`, `float(a)` and the `b` of `b = a`."""
        match node:
            case ast.Call(ast.Attribute(copied, "copy"), []) | ast.Call(ast.Name("float"), [copied]):
                return self.original(copied)
        value = self.value(node)
        return value if self._bindings.get(_name(value)) else node

    def promised(self, node: ast.AST | None = None, *, deferred: bool = True) -> Iterator[ast.Call]:
        """The calls that stand under no condition. `deferred` takes in those of inner functions."""
        node = node or self.node
        if isinstance(node, ast.Call):
            yield node
        for field, content in ast.iter_fields(node):
            for child in content if isinstance(content, list) else [content]:
                if not isinstance(child, ast.AST) or field == "orelse" or self._is_control(child):
                    continue
                if not isinstance(child, _BRANCHES) and (deferred or not isinstance(child, _DEFERRED)):
                    yield from self.promised(child, deferred=deferred)
                if isinstance(child, ast.stmt) and self._settles(child):
                    break

    def _is_control(self, node: ast.AST) -> bool:
        items = node.items if isinstance(node, ast.With) else []
        return any(self.method(item.context_expr) == "control" for item in items)

    def _settles(self, statement: ast.stmt) -> bool:
        """Whether a branch of it compares and then leaves, which makes what follows its `else`."""
        if isinstance(statement, ast.Expr | ast.Assign | ast.FunctionDef):
            return False
        leaving = ast.Return if isinstance(statement, ast.For | ast.While) else _LEAVING
        return any(
            isinstance(branch, ast.If | ast.ExceptHandler)
            and isinstance(branch.body[-1], leaving)
            and any(_name(part) == self.evidence for step in branch.body for part in ast.walk(step))
            for branch in ast.walk(statement)
        )

    def always_compares(self) -> bool:
        """Whether each call of it should make a comparison before it returns."""
        may_skip = self.node.decorator_list or any(
            isinstance(node, ast.Yield | ast.YieldFrom | ast.Continue)
            or (isinstance(node, ast.Return) and node is not self.node.body[-1])
            for node in self.nodes
        )
        return not may_skip and any(self.method(call) in KINDS for call in self.promised(deferred=False))


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _parameter(names: list[str], slot: int | str | None) -> str:
    return "".join(names[slot : slot + 1]) if isinstance(slot, int) else slot or ""


def review(function: Any, log: Log) -> None:
    """Mark what is hollow in the log of a check that ran to its end."""
    code = getattr(function, "__code__", None)
    if not (check := code and code.co_argcount and _Function.of(function, code.co_varnames[0])):
        return
    reached = log.reached()
    seen: set[object] = set()
    pending = [(check, True)]
    while pending:
        own, is_promised = pending.pop()
        if (key := (own.file, own.offset + own.node.lineno, is_promised)) in seen:
            continue
        seen.add(key)
        promised = set(own.promised()) if is_promised else set()
        for call in own.calls:
            line = own.offset + call.lineno
            if (method := own.method(call)) in KINDS:
                _doubt_operands(own, call, log)
                examples = max(reached.get(place, -1) for place in own.places(call))
                if call in promised and examples < LEAST_SHARE_COMPARED * log.examples:
                    log.problems.append(("vacuous", _NEGLECTED.format(method, line)))
            elif helper := own.helper(call):
                pending.append((helper, call in promised))
                if not log.callers.isdisjoint(own.places(call)) and helper.compares_with_itself(call):
                    log.problems.append(("vacuous", _SAME_ARGUMENTS.format(helper.node.name, line)))
                if call in promised and log.callers.isdisjoint(own.places(call)) and helper.always_compares():
                    log.problems.append(("vacuous", _IDLE_HELPER.format(helper.node.name, line)))


def _doubt_operands(own: _Function, call: ast.Call, log: Log) -> None:
    method = own.method(call)
    operands = [*call.args, *(k.value for k in call.keywords if k.arg in ("a", "b", "samples", "prediction"))]
    if len(operands) != 2 or KINDS[method] in ("formula", "reported"):
        return
    doubt = _sameness(own, *operands) or (OWN_MEAN if _is_mean_of(own, *operands) else None)
    for site in log.at(own.places(call), method):
        if doubt is _SAME_CALL and site.finding.strain:  # it gave two values, as a draw does
            continue
        if doubt:
            site.doubt(doubt)
        elif site.of_empties and not _expects_nothing(own, operands):
            site.doubt(EMPTY)


def _sameness(own: _Function, a: ast.expr, b: ast.expr) -> Finding | None:
    a, b = own.original(a), own.original(b)
    if type(a) is not type(b) or ast.dump(a) != ast.dump(b):
        return None
    kinds = {type(node) for node in ast.walk(a)}
    return _SAME_CALL if ast.Call in kinds else SELF_COMPARISON if ast.Name in kinds else None


def _is_mean_of(own: _Function, samples: ast.expr, prediction: ast.expr) -> bool:
    match own.value(prediction):
        case ast.Call(ast.Name("float"), [inner]) | ast.Call(ast.Attribute(inner, "item"), []):
            return not _name(inner) and _is_mean_of(own, samples, inner)
        case ast.Call(
            ast.Attribute(_, "mean" | "average") | ast.Name("mean" | "fmean"), [averaged]
        ) | ast.Call(ast.Attribute(averaged, "mean")):
            return bool(_name(samples)) and _name(averaged) == _name(samples)
    return False


def _expects_nothing(own: _Function, operands: list[ast.expr]) -> bool:
    """Whether one side of two empty ones is meant to be empty, as in `equal(counterexamples, [])`."""
    computed = ast.Call | ast.ListComp | ast.DictComp | ast.SetComp
    if all(isinstance(side, ast.List | ast.Tuple | ast.Dict) for side in operands):
        return False
    values = [own.value(side) for side in operands]
    return any(
        not isinstance(value, computed) or ast.unparse(value) in ("set()", "list()", "dict()", "tuple()")
        for value in values
    )
