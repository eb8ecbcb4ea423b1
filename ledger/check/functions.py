"""Running one Python check to its result."""

import _thread
import os
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from ledger.check.evidence import Evidence
from ledger.check.examples import note_return, run_examples
from ledger.check.failures import explain
from ledger.check.finding import GaveUp, Refuted, Unusable
from ledger.check.kinds import Marking, marking_of
from ledger.check.precision import disagreement, working_digits
from ledger.check.seeding import seed_globals
from ledger.check.sharing import Needs
from ledger.check.source import Source, habits_of, unwrapped
from ledger.outcomes import GUARANTEES, Grade, weakest
from ledger.records import CheckResult

_BEST_GRADE: dict[str, Grade] = {
    "symbolic": "computed",
    "numeric": "numeric",
    "randomized": "sampled",
    "replay": "replayed",
}
_NEGLECTED = (
    "`{1}` on line {0} ran seldom or never. Look for an empty loop or an early return above it, "
    "or put it under an `if` where that is meant."
)
_UNRECORDED = "a comparison ended the check from another process, or on another `Evidence`. Compare here."


class Setting(NamedTuple):
    """All that a check's result may depend on, apart from what it reads."""

    target: str  # "module:function"
    seed: int
    reported: Mapping[str, str]
    root: str


def load(target: str) -> Any:
    module_name, _, name = target.partition(":")
    module = sys.modules.get(module_name) or import_module(module_name)
    if not hasattr(module, name):
        known = [other for other, value in vars(module).items() if isinstance(marking_of(value), Marking)]
        raise Unusable(
            f"{module_name} has no function {name!r}. Its checks are: {', '.join(known) or 'none'}."
        )
    return getattr(module, name)


def load_check(target: str) -> tuple[Any, Marking]:
    function = load(target)
    if not isinstance(marking := marking_of(function), Marking):
        raise Unusable(
            f"{target} is not marked as a check. Put @ledger.symbolic, @ledger.numeric(digits=N), "
            "@ledger.randomized or @ledger.replay above it."
        )
    return function, marking


def run_function(setting: Setting, forget_modules: Callable[[], None]) -> CheckResult:
    """`forget_modules` unloads the user's modules, so that a numeric check imports them afresh."""
    function, marking = load_check(setting.target)
    if marking.digits is None:
        return attempt(function, marking, setting)[0]

    import mpmath

    sys.set_int_max_str_digits(0)
    attempts = []
    for digits in working_digits(marking.digits):
        forget_modules()
        seed_globals(setting.seed)
        mpmath.mp.dps = digits
        function = load(setting.target)
        if mpmath.mp.dps < marking.digits:
            raise Unusable(
                f"its module lowers mpmath to {mpmath.mp.dps} digits. Leave `mp.dps` to the ledger."
            )
        mpmath.mp.dps = digits
        attempts.append(attempt(function, marking, setting))
    (coarse, coarse_evidence), (result, evidence) = attempts
    if reason := disagreement(coarse["outcome"], coarse_evidence._trace, result["outcome"], evidence._trace):
        low, high = working_digits(marking.digits)
        result["outcome"] = "inconclusive"
        result["message"] = (
            f"the runs at {low} and {high} digits disagree: {reason}. "
            "Look for cancellation, a sum or quadrature that has not converged, or a zero that needs `atol`."
        )
        result.pop("grade", None)
        result.pop("digits", None)
        result.pop("witness", None)
    return result


def call(function: Any, evidence: Evidence) -> None:
    if getattr(function, "is_hypothesis_test", False):
        run_examples(function, evidence)
    else:
        note_return(evidence, function(evidence))


def attempt(function: Any, marking: Marking, setting: Setting) -> tuple[CheckResult, Evidence]:
    evidence = Evidence(seed=setting.seed, values=setting.reported, digits=marking.digits, root=setting.root)
    seed_globals(setting.seed)
    _record_thread_failures(evidence)
    try:
        call(function, evidence)
    except (Refuted, GaveUp) as ending:
        if not evidence._log.ended_check():
            evidence._log.problems.append(("error", f"{_UNRECORDED} It said: {ending}"))
    except Needs:
        raise
    except BaseException as error:
        evidence._log.problems.append(("error", explain(error)))

    result = _conclude(unwrapped(function), marking, evidence, setting)
    result["kind"] = marking.kind
    if evidence._values:
        result["values"] = list(evidence._values.values())
    if evidence._figures:
        result["figures"] = list(evidence._figures.values())
    if evidence._tables:
        result["tables"] = list(evidence._tables.values())
    if evidence._attachments:
        result["attachments"] = list(evidence._attachments.values())
    if not evidence._log.gave_up and (unused := setting.reported.keys() - evidence._reported.used):
        result["uncompared"] = sorted(unused)
    return result, evidence


def _conclude(function: Any, marking: Marking, evidence: Evidence, setting: Setting) -> CheckResult:
    log, source, habits = evidence._log, Source.of(function), habits_of(function)
    ran_through = log.sites and not log.problems and not log.ended_check()
    if source and ran_through and (neglected := source.neglected(list(log.sites.values()), log.examples)):
        log.problems.append(("vacuous", _NEGLECTED.format(*neglected)))
    best_grade: Grade = "exact" if marking.complete else _BEST_GRADE[marking.kind]
    if habits.draws_at_random or evidence._rng is not None or log.examples:
        best_grade = weakest((best_grade, "sampled"))
    result = log.conclude(setting.target, best_grade, doubt_truths=habits.compares_by_itself)
    if result.get("grade") in GUARANTEES:
        result["complete"], result["trusts"] = marking.complete, list({"code": None} | log.trusts)
    if source:
        file = source.code.co_filename.removeprefix(setting.root + os.sep).replace(os.sep, "/")
        result["where"], result["source"] = f"{file}:{source.code.co_firstlineno}", "\n".join(source.lines)
    return result


def _record_thread_failures(evidence: Evidence) -> None:
    def record(failure: Any) -> None:
        if not isinstance(failure.exc_value, Refuted | GaveUp):
            evidence._log.problems.append(("error", f"in a thread, {explain(failure.exc_value)}"))

    setattr(_thread, "_excepthook", record)  # noqa: B010  (what `threading` takes, if it loads later)
    if threading := sys.modules.get("threading"):
        setattr(threading, "excepthook", record)  # noqa: B010
