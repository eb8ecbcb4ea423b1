"""Plant faults in the kernel, one at a time, and count how many its tests catch.

`python benchmarks/kernel_faults.py [COUNT [SEED]]` draws COUNT faults, or takes all. No file is changed:
each fault is compiled in a fork, which then runs the tests. Needs a system that can fork.
"""

import ast
import os
import random
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import NamedTuple

import hypothesis  # noqa: F401  (loaded once, for all the forks)
import pytest

from ledger.mutate.faults import changes

ROOT = Path(__file__).resolve().parents[1]
QUICKEST_FIRST = ("rules", "evident", "arrays_at_points", "function_columns", "certificate", "at_points")
TESTS = [ROOT / f"tests/formula/kernel/test_{name}.py" for name in QUICKEST_FIRST]
GUARDS = ("_expect", "_fits", "_claims", "_terms", "context.require", "context.check_scope")
SECONDS = 40  # of CPU: a fault that makes the tests run on has been noticed


class Fault(NamedTuple):
    path: Path
    kind: str
    node: ast.expr
    replacement: str

    def planted(self) -> str:
        node, lines = self.node, self.path.read_bytes().splitlines(keepends=True)
        last = (node.end_lineno or 0) - 1
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[last][node.end_col_offset :] + b"".join(lines[last + 1 :])
        return f"{before.decode()}({self.replacement}){after.decode()}"


def logical_changes(node: ast.AST) -> Iterator[tuple[str, str]]:
    """A kernel is mostly conditions, so its likely faults are a missing guard and a missing clause."""
    match node:
        case ast.Call(function) if ast.unparse(function) in GUARDS:
            yield "guard", "None"
        case ast.BoolOp(operator, values):
            for place in range(len(values)):
                yield "clause", ast.unparse(ast.BoolOp(operator, values[:place] + values[place + 1 :]))
        case ast.UnaryOp(ast.Not(), operand):
            yield "negation", ast.unparse(operand)


def deciding(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions inside, less messages, annotations, patterns and the count of work."""
    is_work = isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".spend")
    if is_work or isinstance(node, ast.JoinedStr | ast.pattern | ast.arg):
        return
    if isinstance(node, ast.expr):
        yield node
    for child in ast.iter_child_nodes(node):
        if child not in (getattr(node, "returns", None), getattr(node, "annotation", None)):
            yield from deciding(child)


def all_faults() -> Iterator[Fault]:
    for path in sorted((ROOT / "ledger/formula/kernel").glob("*.py")):
        top = ast.parse(path.read_bytes()).body
        parts = [part for item in top for part in (item.body if isinstance(item, ast.ClassDef) else [item])]
        for function in (part for part in parts if isinstance(part, ast.FunctionDef)):
            for node in (node for statement in function.body for node in deciding(statement)):
                for kind, replacement in (*changes(node), *logical_changes(node)):
                    yield Fault(path, kind, node, replacement)


def tests_pass(fault: Fault | None) -> bool:
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        load = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if fault and Path(loader.path).resolve() == fault.path:
                return compile(fault.planted(), loader.path, "exec")
            return load(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        os._exit(pytest.main(["-xq", "--tb=no", "-p", "no:cacheprovider", *map(str, TESTS)]))
    finally:
        os._exit(1)


def main() -> None:
    faults = list(all_faults())
    count = int(sys.argv[1]) if sys.argv[1:] else len(faults)
    if not tests_pass(None):
        sys.exit("The tests fail with no fault planted.")
    tried: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for fault in random.Random(int(sys.argv[2]) if sys.argv[2:] else 0).sample(faults, count):
        tried[fault.kind] += 1
        if tests_pass(fault):
            change = f"{ast.unparse(fault.node)[:110]}  ->  {fault.replacement[:110]}"
            print(f"missed {fault.path.name}:{fault.node.lineno}  {change}", flush=True)
        else:
            caught[fault.kind] += 1
    print(", ".join(f"{kind} {caught[kind]} of {tried[kind]}" for kind in sorted(tried)))
    print(f"{caught.total()} of {count} faults caught, drawn from {len(faults)}.")


if __name__ == "__main__":
    main()
