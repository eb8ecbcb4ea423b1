"""The faults that can be planted in a Python file, and those of them that a check would meet."""

import ast
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import accumulate
from pathlib import Path

from ledger.run.trials import Fault, Reach

_OTHER_OPERATOR: dict[type, type[ast.operator]] = {
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
}
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_CHECK_MARKS = ("symbolic", "numeric", "randomized", "replay")


def changes(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each kind of fault that fits this expression, with the text to put in its place."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right):
            opposite = ast.Sub() if isinstance(operator, ast.Add) else ast.Add()
            yield "sign", ast.unparse(ast.BinOp(left, opposite, right))
            yield "term", ast.unparse(left)
        case ast.BinOp(left, operator, right) if type(operator) in _OTHER_OPERATOR:
            yield "operator", ast.unparse(ast.BinOp(left, _OTHER_OPERATOR[type(operator)](), right))
        case ast.UnaryOp(ast.USub(), operand):
            yield "sign", ast.unparse(operand)
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            yield "constant", repr(value + 1 if isinstance(value, int) or not value else 2 * value)
        case ast.Attribute(value, "T" | "mT") | ast.Call(ast.Attribute(value, "transpose" | "swapaxes")):
            if ast.unparse(value) not in ("np", "jnp", "numpy", "torch"):
                yield "transpose", ast.unparse(value)
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as order], [right]):
            reverse = ast.Gt() if isinstance(order, ast.Lt | ast.LtE) else ast.Lt()
            yield "comparison", ast.unparse(ast.Compare(left, [reverse], [right]))
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [right]):
            negation = ast.NotEq() if isinstance(test, ast.Eq) else ast.Eq()
            yield "comparison", ast.unparse(ast.Compare(left, [negation], [right]))


def _computing(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, less those of messages, annotations, patterns, controls, and guards that only raise."""
    match node:
        case ast.Raise() | ast.Assert() | ast.JoinedStr() | ast.pattern() | ast.arg():
            return
        case ast.If(body=[ast.Raise(), *_], orelse=[]):
            return
        case ast.With(items=[ast.withitem(ast.Call(ast.Attribute(attr="control"))), *_]):
            return
    yield node
    not_computed = [getattr(node, "returns", None), getattr(node, "annotation", None)]
    for child in ast.iter_child_nodes(node):
        if child not in not_computed + getattr(node, "decorator_list", []):
            yield from _computing(child)


def _compares(function: _Function) -> bool:
    """Whether this is a check, a test, or a helper that is handed the evidence."""
    marks = [ast.unparse(mark).partition("(")[0].rpartition(".")[2] for mark in function.decorator_list]
    takes_evidence = any(
        argument.arg == "ev" or (argument.annotation and "Evidence" in ast.unparse(argument.annotation))
        for argument in ast.walk(function.args)
        if isinstance(argument, ast.arg)
    )
    return takes_evidence or function.name.startswith("test_") or any(m in _CHECK_MARKS for m in marks)


@dataclass
class _File:
    in_functions: dict[int, list[Fault]] = field(default_factory=dict)  # by the line that has to run
    in_checks: dict[int, list[Fault]] = field(default_factory=dict)
    in_constants: dict[str, list[Fault]] = field(default_factory=dict)  # by the name that has to be used
    assigned: dict[int, set[str]] = field(default_factory=dict)  # the names that a top-level line sets


def _survey(name: str, source: str) -> _File:
    file, tree = _File(), ast.parse(source)
    starts = [0, *accumulate(len(line) + 1 for line in source.encode().split(b"\n"))]

    def fault(node: ast.expr, kind: str, replacement: str) -> Fault:
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        return Fault(name, node.lineno, start, end, kind, ast.unparse(node), replacement)

    def faults_in(top: ast.AST) -> Iterator[Fault]:
        for node in _computing(top):
            if isinstance(node, ast.expr):
                yield from (fault(node, *change) for change in changes(node))
            elif isinstance(node, ast.Return | ast.AugAssign) and isinstance(node.value, ast.Call | ast.Name):
                yield fault(node.value, "result", f"2 * {ast.unparse(node.value)}")

    statements = list(tree.body)
    while statements:
        statement = statements.pop()
        if isinstance(statement, _Function):
            by_line = file.in_checks if _compares(statement) else file.in_functions
            # A default value has no line of its own that runs. The call stands at the function's first.
            first = min(node.lineno for node in [statement, *statement.decorator_list])
            for found in faults_in(statement):
                in_signature = found.line < statement.body[0].lineno
                by_line.setdefault(-first if in_signature else found.line, []).append(found)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            names = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
            for constant in names:
                file.in_constants.setdefault(constant, []).extend(faults_in(statement))
            for line in range(statement.lineno, (statement.end_lineno or 0) + 1):
                file.assigned[line] = names
        elif isinstance(statement, ast.ClassDef | ast.If | ast.Try | ast.With):
            statements += [*statement.body, *getattr(statement, "orelse", ())]
    return file


class Catalogue:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._files: dict[str, _File] = {}

    def _file(self, name: str) -> _File:
        if name not in self._files:
            try:
                self._files[name] = _survey(name, decode_source((self._root / name).read_bytes()))
            except (OSError, SyntaxError, ValueError):  # such as code that a check generated
                self._files[name] = _File()
        return self._files[name]

    def met_by(self, reaches: list[Reach]) -> tuple[set[Fault], set[Fault]]:
        """The faults in the code that a check calls, and those in the functions that make its comparisons."""
        names = {name for reach in reaches for name in reach["names"]}
        lines = {(file, line) for reach in reaches for file, line in reach["lines"]}
        for reach in reaches:
            for file, line, caller, statement in reach["imported"]:
                if names & self._file(caller).assigned.get(statement, set()):
                    lines.add((file, line))
        called: set[Fault] = set()
        own: set[Fault] = set()
        for file, line in lines:
            called.update(self._file(file).in_functions.get(line, ()))
            own.update(self._file(file).in_checks.get(line, ()))
        checking = {file for file, _ in lines if self._file(file).in_checks}
        for file in {file for reach in reaches for file in reach["files"]}:
            constants = self._file(file).in_constants
            # Beside a check, a constant is a size, a tolerance or an expected value.
            (own if file in checking else called).update(
                *(constants[name] for name in names & constants.keys())
            )
        return called, own


def shuffled(faults: Iterable[Fault], seed: int) -> list[Fault]:
    """The kinds in turn, each at a place drawn uniformly from those that allow it."""
    by_kind: dict[str, list[Fault]] = {}
    for fault in sorted(faults):
        by_kind.setdefault(fault.kind, []).append(fault)
    rng = random.Random(seed)
    ranked = [pair for group in by_kind.values() for pair in enumerate(rng.sample(group, len(group)))]
    return [fault for _, fault in sorted(ranked, key=lambda pair: pair[0])]
