"""Running a pytest test that a claim is bound to."""

import ast
import dis
import inspect
import os
import re
import sys
import textwrap
import traceback
from collections.abc import Generator
from functools import cache
from types import CodeType, FrameType
from typing import Any

import pytest

from ledger.check import concurrency
from ledger.check.finding import ChangedLibrary
from ledger.outcomes import OUTCOMES, Outcome
from ledger.records import CheckResult

_ASSERTS_NOTHING = "the test ran no assertion. Assert the claim in the test's body."
_ALWAYS_TRUE = (
    "the assertion on line {} is of a tuple, an iterator or a list, and never looks inside it. "
    "Drop the parentheses, or use `all`."
)
_NOT_CALLED = "the assertion on line {} is of a function, which is always true. Call it."
_OR_TEXT = "the assertion on line {} ends in `or` and a constant, so it is always true. Use a comma."
_ITSELF = "the assertion on line {} compares a value with itself. Reach one side by an independent route."
# How pytest explains a value that is true whatever it would give.
_FUNCTION = re.compile(
    r"<(built-in |function |bound method |class |ufunc |cyfunction |method)|functools\.partial"
)
_ITERATOR = re.compile(r"<(\w*generator|coroutine|map|filter|zip|itertools\.\w+|\w*iterator) object")
_STALE_BYTECODE = ChangedLibrary("pytest", "keep it from running an old copy of the test")
_ERRORS = ("PytestReturnNotNoneWarning", "PytestUnhandledThreadExceptionWarning")


class _Witness:
    """A pytest plugin that notes how each selected test ends."""

    def __init__(self) -> None:
        self.problems: list[tuple[Outcome, str]] = []
        self.passed = self.asserting = 0
        self.asserted = False
        self.source = ""

    def pytest_assertion_pass(self, lineno: int, orig: str, expl: str) -> None:
        asserted, value = _asserted(orig), expl.partition("\n")[0]
        if flaw := _flaw(asserted, value):
            self.problems.append(("vacuous", flaw.format(lineno)))
        elif not isinstance(asserted, ast.Constant):
            self.asserted = True

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, Any]:
        """Only an assertion that runs in the test itself counts, not one in a fixture."""
        self.asserted = False
        sys.setprofile(self._see_call)
        try:
            return (yield)
        finally:
            sys.setprofile(None)
            for lost in concurrency.lost_exceptions()[:1]:
                outcome: Outcome = "refuted" if isinstance(lost, AssertionError) else "error"
                self.problems.append(
                    (outcome, f"{item.name}: in a pool, {type(lost).__name__}: {lost}"[:2000])
                )
            self.asserting += self.asserted or not hasattr(item, "function")

    def _see_call(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_back and _is_users(frame.f_back.f_code):
            code = frame.f_code
            named = code.co_name.startswith(("assert", "raises", "warns"))
            self.asserted |= _has_plain_assert(code) if _is_users(code) else named
        if self.asserted:
            sys.setprofile(None)

    def pytest_deselected(self) -> None:
        self.problems.append(("inconclusive", "pytest's own configuration deselects the test."))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, Any]:
        report = yield
        self.source = self.source or _source(item)
        if report.skipped or hasattr(report, "wasxfail"):
            self.problems.append(("inconclusive", f"{item.name} was skipped, or is marked as failing."))
        elif report.failed:
            error = call.excinfo.value if call.excinfo else report.longrepr
            asserted = call.when == "call" and _is_failed_assertion(error)
            cause = f"{item.name}: {type(error).__name__}: {error}"[:2000]
            self.problems.append(("refuted" if asserted else "error", cause))
        elif call.when == "call":
            self.passed += 1
        return report


@cache
def _asserted(text: str) -> ast.expr | None:
    try:
        return ast.parse(f"({text}\n)", mode="eval").body
    except SyntaxError:
        return None


def _flaw(asserted: ast.expr | None, value: str) -> str:
    """Why an assertion could not have failed. `value` is what pytest shows for it."""
    match asserted:
        case ast.Tuple() | ast.GeneratorExp() | ast.ListComp(elt=ast.Compare()):
            return _ALWAYS_TRUE
        case ast.List(elts) if any(isinstance(item, ast.Compare) for item in elts):
            return _ALWAYS_TRUE
        case ast.BoolOp(ast.Or(), [*_, ast.Constant(last)]) if last:
            return _OR_TEXT
        case ast.Compare(ast.Name(left), [ast.Eq() | ast.LtE() | ast.GtE() | ast.Is()], [ast.Name(right)]):
            return _ITSELF if left == right else ""
        case ast.Compare() | ast.BoolOp():
            return ""
        case ast.Name(name) | ast.Attribute(_, name) if name == value:  # pytest shows only a function's name
            return _NOT_CALLED
    return _NOT_CALLED if _FUNCTION.match(value) else _ALWAYS_TRUE if _ITERATOR.match(value) else ""


def _is_failed_assertion(error: object) -> bool:
    """pytest also calls `fail` itself, on a test that it cannot run, such as an `async` one."""
    if not isinstance(error, pytest.fail.Exception):
        return isinstance(error, AssertionError)
    return any(_is_users(frame.f_code) for frame, _ in traceback.walk_tb(error.__traceback__))


def _source(item: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(item.function))
    except (AttributeError, OSError, TypeError):  # a doctest, or an item from another plugin
        return ""


def _is_users(code: CodeType) -> bool:
    return code.co_filename.startswith(os.getcwd()) and "site-packages" not in code.co_filename


@cache
def _has_plain_assert(code: CodeType) -> bool:
    """In a helper module, whose assertions pytest does not rewrite and so does not report."""
    raises = any(
        "ASSERTIONERROR" in f"{step.opname}{step.argrepr}".upper().replace("_", "")
        for step in dis.get_instructions(code)
    )
    return raises and "@pytest_ar" not in code.co_names


def _ignore_bytecode() -> list[object]:
    """pytest trusts a size and a modification time. The list grows each time that it asks for bytecode."""
    asked: list[object] = []
    rewrite: Any = sys.modules.get("_pytest.assertion.rewrite")
    if not (hasattr(rewrite, "_read_pyc") and hasattr(rewrite, "_write_pyc")):
        raise _STALE_BYTECODE
    rewrite._read_pyc = lambda *args, **options: asked.append(args)
    rewrite._write_pyc = lambda *args, **options: False
    return asked


def run_bound_test(target: str, seed: int) -> CheckResult:
    asked_for_bytecode = _ignore_bytecode()
    witness = _Witness()
    options = ["-q", "--no-header", "-p", "no:cacheprovider", "-o", "enable_assertion_pass_hook=true"]
    options += ["-o", "addopts=", f"--hypothesis-seed={seed}"]
    options += [f"-Werror::pytest.{warning}" for warning in _ERRORS]
    options += ["-W", "ignore::pytest.PytestAssertRewriteWarning"]  # for our own plugin, which is loaded
    options += ["--capture=sys", "-p", "no:metadata"]  # each does something that the cache cannot follow
    status = pytest.main([*options, target], plugins=[witness])

    problems = witness.problems
    if witness.source and not asked_for_bytecode:
        raise _STALE_BYTECODE
    if not problems and (status != pytest.ExitCode.OK or not witness.passed):
        problems.append(("error", f"pytest did not collect and run {target}. Check its path and its name."))
    if not problems and not witness.asserting:
        problems.append(("vacuous", _ASSERTS_NOTHING))
    result: CheckResult = {
        "check": f"pytest {target}",
        "kind": "pytest",
        "outcome": "passed",
        "where": target,
    }
    if witness.source:
        result["source"] = witness.source.rstrip()
    if not problems:
        result["grade"] = "tested"
        return result
    result["outcome"], result["message"] = min(problems, key=lambda problem: OUTCOMES.index(problem[0]))
    if result["outcome"] == "refuted":
        result["witness"], result["message"] = result["message"], f"the test {target} failed"
    return result
