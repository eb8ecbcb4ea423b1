"""Running one Python check to its result."""

import io
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from importlib import import_module
from typing import Any, NamedTuple

from ledger.check import concurrency, hollow, quoting, randomness
from ledger.check.alteration import Alterations, Transcript
from ledger.check.evidence import Evidence
from ledger.check.examples import note_return, run_examples
from ledger.check.failures import explain
from ledger.check.finding import ComparisonFailed, Finding, GaveUp, Unusable
from ledger.check.kinds import Marking, marking_of
from ledger.check.log import KINDS, Log
from ledger.check.precision import disagreement, working_digits
from ledger.check.seeding import seed_globals
from ledger.check.sharing import Needs
from ledger.check.source import Source, habits_of, unwrapped
from ledger.outcomes import GUARANTEES, Grade, weakest
from ledger.records import CheckResult, Helper

_BEST_GRADE: dict[str, Grade] = {
    "symbolic": "computed",
    "numeric": "numeric",
    "randomized": "sampled",
    "replay": "replayed",
}
_HIDDEN = Finding(
    "passed",
    detail="a truth value from `allclose` or the like hides its tolerance from the ledger. "
    "Give the two sides to `ev.close`, or add a control.",
    needs_control=True,
)
_ECHO = (
    "the replay of {} follows the paper's number, whatever that is. "
    "Compute it without looking at `ev.reported`."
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
    """`forget_modules` unloads the user's modules, so that the check can import them afresh."""
    check = _Check(setting, forget_modules)
    if check.marking.digits is None:
        return check.conclude(check.attempt())

    sys.set_int_max_str_digits(0)
    low, high = working_digits(check.marking.digits)
    coarse, fine = check.attempt(low), check.attempt(high)
    outcomes = [evidence._log.conclude("", "numeric")["outcome"] for evidence in (coarse, fine)]
    result = check.conclude(fine)
    if reason := disagreement(outcomes[0], coarse._trace, outcomes[1], fine._trace):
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


class _Check:
    def __init__(self, setting: Setting, forget_modules: Callable[[], None]) -> None:
        self.setting, self._forget_modules = setting, forget_modules
        self.function, self.marking = load_check(setting.target)
        self._precision: int | None = None
        self._drew = False

    def attempt(self, precision: int | None = None) -> Evidence:
        if precision:
            self._precision = precision
            self._import_afresh()
        evidence = self._begin(self.setting.reported, outlasts=("reproduces",))
        log, function = evidence._log, unwrapped(self.function)
        try:
            call(self.function, evidence)
        except (ComparisonFailed, GaveUp) as ending:
            if not log.cut_short:
                log.problems.append(("error", f"{_UNRECORDED} It said: {ending}"))
        except Needs:
            raise
        except BaseException as error:
            log.problems.append(("error", explain(error)))
        for lost in concurrency.lost_exceptions()[:1]:
            log.problems.append(("error", f"in a thread or a pool, {explain(lost)}"))
        self._drew = randomness.end(function) or evidence._rng is not None or log.examples > 0
        if log.sites and not log.problems and not log.cut_short:
            hollow.review(function, log)
            _doubt_flags(function, log)
        return evidence

    def _begin(self, reported: Mapping[str, str], outlasts: tuple[str, ...]) -> Evidence:
        seed, root = self.setting.seed, self.setting.root
        seed_globals(seed)
        concurrency.forget()
        randomness.begin(watch=self.marking.kind in ("symbolic", "numeric"))
        return Evidence(seed=seed, values=reported, digits=self.marking.digits, root=root, outlasts=outlasts)

    def _import_afresh(self) -> None:
        self._forget_modules()
        seed_globals(self.setting.seed)
        if self._precision:
            mp = import_module("mpmath").mp
            mp.dps = self._precision
        self.function = load(self.setting.target)
        if self._precision:
            if mp.dps < self.marking.digits:
                raise Unusable(f"its module lowers mpmath to {mp.dps} digits. Leave `mp.dps` to the ledger.")
            mp.dps = self._precision

    def _rerun(self, reported: Mapping[str, str], afresh: bool) -> Transcript:
        """Only its operands matter. With numbers that the paper never printed, it may fail or crash."""
        with redirect_stdout(io.StringIO()):
            if afresh:
                with suppress(Exception):  # a compiled module may refuse to load twice
                    self._import_afresh()
            evidence = self._begin(reported, outlasts=tuple(KINDS))
            try:
                call(self.function, evidence)
            except Needs:
                raise
            except BaseException:
                pass
            concurrency.lost_exceptions()
            randomness.end()
        return evidence._transcript

    def _uncompared(self, evidence: Evidence) -> set[str]:
        looked_up, log = evidence._reported.looked_up, evidence._log
        uncompared = self.setting.reported.keys() - evidence._values.keys()
        in_doubt = (looked_up & uncompared) | evidence._known_beforehand
        if not in_doubt or log.cut_short or any(outcome == "error" for outcome, _ in log.problems):
            return uncompared
        alterations = Alterations(evidence._transcript, in_doubt, self._rerun)
        if echo := alterations.echo(evidence._known_beforehand):
            log.problems.append(("vacuous", _ECHO.format(echo)))
        else:
            uncompared -= alterations.compared(looked_up & uncompared)
        alterations.undo()
        return uncompared

    def conclude(self, evidence: Evidence) -> CheckResult:
        log, marking, source = evidence._log, self.marking, Source.of(unwrapped(self.function))
        uncompared = self._uncompared(evidence)
        best_grade: Grade = "exact" if marking.complete else _BEST_GRADE[marking.kind]
        result = log.conclude(
            self.setting.target, weakest((best_grade, "sampled")) if self._drew else best_grade
        )
        result["kind"] = marking.kind
        if result.get("grade") in GUARANTEES:
            result["complete"], result["trusts"] = marking.complete, ["code", *log.trusts]
        if source:
            own = _quoted(source, self.setting.root)
            result["where"], result["source"] = own["where"], own["source"]
        if helpers := quoting.helpers(source, (site.quotation for site in log.sites.values())):
            result["helpers"] = [_quoted(helper, self.setting.root) for helper in helpers]
        if evidence._values:
            result["values"] = list(evidence._values.values())
        if evidence._figures:
            result["figures"] = list(evidence._figures.values())
        if evidence._tables:
            result["tables"] = list(evidence._tables.values())
        if evidence._attachments:
            result["attachments"] = list(evidence._attachments.values())
        if uncompared and not log.gave_up:
            result["uncompared"] = sorted(uncompared)
        return result


def _doubt_flags(function: Any, log: Log) -> None:
    """A truth value, or a count of failures, may come from a tolerance that the ledger cannot see."""
    if sites := [site for site in log.sites.values() if site.of_flags]:
        habits = habits_of(function)
        for site in sites if any(habits) else ():
            site.grade = weakest((site.grade, "computed"))
            if site.of_truths and habits.calls_allclose:
                site.doubt(_HIDDEN)
                site.grade = "numeric"


def _quoted(source: Source, root: str) -> Helper:
    file = source.code.co_filename
    file = file.removeprefix(root + os.sep) if file.startswith(root + os.sep) else os.path.basename(file)
    where = f"{file.replace(os.sep, '/')}:{source.code.co_firstlineno}"
    return {"where": where, "source": "\n".join(source.lines)}
