"""Running a check under Hypothesis: seeded, and with a count of the examples that were really compared."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from ledger.check.evidence import Evidence
from ledger.check.finding import ChangedLibrary, ComparisonFailed
from ledger.check.log import LEAST_SHARE_COMPARED
from ledger.check.operands import shown

_MOST_SHRINKS = 300
_ENOUGH_AFTER_FILTERING = 10


class _ShrunkEnough(BaseException):
    pass


class _Tally:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.started = self.finished = self.compared = self.shrinks = 0
        self.distinct: set[object] = set()

    def counting(self, body: Callable[..., Any], at_first: Callable[[], None]) -> Callable[..., None]:
        @wraps(body)
        def counted(*args: Any, **drawn: Any) -> None:
            if self.shrinks > _MOST_SHRINKS:
                raise _ShrunkEnough
            if not self.finished:
                at_first()
            self.started += 1
            self.shrinks += self.shrinks > 0
            example = {name: value for name, value in drawn.items() if value is not self.evidence}
            identity = self._identity(example) if len(self.distinct) < 2 else None
            self.evidence._example = lambda: ", ".join(
                f"{name}={_drawn(value)}" for name, value in example.items()
            )
            self.evidence._log.example = self.started
            earlier = self.evidence._log.comparisons_made
            try:
                note_return(self.evidence, body(*args, **drawn))
            except ComparisonFailed:
                self.shrinks += 1
                raise
            self.finished += 1
            if self.evidence._log.comparisons_made > earlier:
                self.compared += 1
                self.distinct.add(identity)

        return counted

    def _identity(self, example: dict[str, Any]) -> object:
        import pickle

        try:
            return pickle.dumps(example)
        except Exception:  # such as `st.data()`, whose draws Hypothesis does not repeat
            return self.started

    def vacuity(self) -> str | None:
        tried = self.finished if self.compared >= _ENOUGH_AFTER_FILTERING else self.started
        if self.compared < LEAST_SHARE_COMPARED * tried or not self.compared:
            return (
                f"only {self.compared} of {self.started} examples reached a comparison. "
                "Draw inputs that meet the condition, instead of returning early or filtering."
            )
        if len(self.distinct) < 2:
            return "the examples never vary. Widen the strategies, or check the one case without `@given`."
        return None


def _drawn(value: Any) -> str:
    interactive = getattr(value, "conjecture_data", None)  # `st.data()`, which prints none of its draws
    return shown(list(interactive.choices) if interactive else value)


def note_return(evidence: Evidence, returned: object) -> None:
    if returned is not None and str(returned) == "False":
        evidence._log.problems.append(
            (
                "vacuous",
                "the check returns False, which refutes nothing. State it as a comparison on the evidence.",
            )
        )


def run_examples(test: Any, evidence: Evidence) -> None:
    import hypothesis

    _ignore_local_constants()
    hypothesis.seed(evidence._seed)(test)
    settings = _override_settings(test)
    tally, body = _Tally(evidence), test.hypothesis.inner_test
    test.hypothesis.inner_test = tally.counting(body, lambda: _require(settings))
    try:
        test(evidence)
    except _ShrunkEnough:
        return
    except hypothesis.errors.Unsatisfiable:
        pass
    finally:
        test.hypothesis.inner_test = body
    evidence._log.examples = tally.finished
    if reason := tally.vacuity():
        evidence._log.problems.append(("vacuous", reason))


def _ignore_local_constants() -> None:
    """Hypothesis would otherwise draw constants from whichever local modules happen to be loaded."""
    providers: Any = sys.modules.get("hypothesis.internal.conjecture.providers")
    if not (hasattr(providers, "_get_local_constants") and hasattr(providers, "_local_constants")):
        raise ChangedLibrary("Hypothesis", "keep its examples the same from run to run")
    providers._get_local_constants = lambda: providers._local_constants


def _override_settings(test: Any) -> Any:
    """The public decorator refuses a test that already has settings, and nothing public reads them."""
    from hypothesis import HealthCheck, Phase, settings

    test._hypothesis_internal_use_settings = settings(
        getattr(test, "_hypothesis_internal_use_settings", None),
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.explicit, Phase.generate, Phase.target, Phase.shrink),
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    return test._hypothesis_internal_use_settings


def _require(settings: Any) -> None:
    """Inside a test, its settings are the default ones."""
    active = type(settings)()
    if any(getattr(active, name) != getattr(settings, name) for name in ("phases", "deadline", "database")):
        raise ChangedLibrary("Hypothesis", "turn off its deadlines and its database")
