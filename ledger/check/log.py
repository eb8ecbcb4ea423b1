"""A check's findings, kept by their place in its source, and the outcome that they add up to."""

import operator
from collections.abc import Iterator
from typing import Any

from ledger.check.finding import Finding
from ledger.check.quoting import Quotation
from ledger.outcomes import GRADES, OUTCOMES, Grade, Outcome, Trust, weakest
from ledger.records import CheckResult, Comparison

KINDS = {  # a control vouches only for comparisons of its own kind
    "equal": "equal",
    "close": "close",
    "less": "order",
    "at_most": "order",
    "agrees": "agrees",
    "mean_at_most": "mean_at_most",
    "formula": "formula",
    "reproduces": "reported",
    "ranges": "reported",
}
LEAST_SHARE_COMPARED = 0.1  # of the Hypothesis examples

_NO_COMPARISON = "no comparison was made. Compare two routes by `ev.equal`, `ev.close` or the like."
_FEW_EXAMPLES = (
    "few examples reached it, under a `@given` inside the check. "
    "Put `@given` on the check itself, where the ledger can count them all."
)
_UNFIT_CONTROL = (
    " A control counts only if it fails in the same kind of comparison, under a tolerance as wide."
)
_AGREEING = "To agree is to round to the reported value, or to meet its bound."
_ENOUGH_INNER_EXAMPLES = 10  # a tenth of those that Hypothesis runs by default
_MOST_RANGES_TOLD = 3
_MOST_MISSES_TOLD = 20
_SITE_ORDER: tuple[Outcome, ...] = ("refuted", "error", "inconclusive", "passed", "vacuous")

Place = tuple[str, int]  # a file and a line
_Ending = tuple[Outcome, str]


class Site:
    """One comparison in the source. One failure refutes it, and one sharp case saves it from vacuity."""

    def __init__(self, call: str, file: str, line: int, where: str, control: str | None) -> None:
        self.call, self.file, self.line, self.where, self.control = call, file, line, where, control
        self.examples = 0  # the Hypothesis examples that reached it
        self._last_example = -1
        self.label = ""
        self.quotation = Quotation()
        self.calls = self.cases = 0
        self.under_inner_given = False
        self.of_truths = self.of_flags = self.of_empties = True  # in every call
        self.tolerance: dict[str, float] = {}
        self.widths: set[tuple[Any, ...]] = set()  # at which it failed, or passed in need of a control
        self.finding = Finding("vacuous")
        self.grade: Grade = GRADES[0]
        self.digits: int | None = None
        self._rank: tuple[int, bool, float] | None = None

    def add(self, finding: Finding, label: str, example: int) -> None:
        self.examples += example != self._last_example
        self._last_example = example
        self.calls += 1
        self.cases += finding.cases
        self.grade = weakest((self.grade, finding.grade))
        self.of_truths &= finding.of_truths
        self.of_flags &= finding.of_flags
        self.of_empties &= finding.of_empties
        if finding.digits is not None:
            self.digits = finding.digits if self.digits is None else min(self.digits, finding.digits)
        for name, value in finding.tolerance:
            self.tolerance[name] = max(value, self.tolerance.get(name, value))
        if finding.needs_control if self.control is None else finding.outcome == "refuted":
            self.widths.add(finding.width)
        strain = 0 if finding.outcome == "refuted" else finding.strain  # the last failure is the most shrunk
        rank = _SITE_ORDER.index(finding.outcome), finding.needs_control, -strain
        if self._rank is None or rank <= self._rank:
            self._rank, self.finding, self.label = rank, finding, label

    def doubt(self, doubt: Finding) -> None:
        """Take back a pass, for a reason that no one call could show."""
        if self.finding.outcome == "passed" and self.control is None:
            self.finding = self.finding._replace(
                outcome=doubt.outcome, detail=doubt.detail, needs_control=doubt.needs_control
            )

    def vouches_for(self, site: "Site") -> bool:
        if self.control is None or KINDS[self.call] != KINDS[site.call]:
            return False
        narrowest = min(site.widths, default=())
        return any(all(map(operator.le, narrowest, width)) for width in self.widths)

    @property
    def missed(self) -> bool:
        """Whether a replay differs from its reported value."""
        return self.call == "reproduces" and self.finding.outcome == "refuted"

    @property
    def name(self) -> str:
        return f"`{self.call}` at {self.where}" + (f" ({self.label})" if self.label else "")

    def record(self, outcome: Outcome) -> Comparison:
        record: Comparison = {
            "call": self.call,
            "where": self.where,
            "label": self.label,
            "control": self.control,
            "outcome": outcome,
            "cases": self.cases,
            "tolerance": self.tolerance,
            "margin": self.finding.detail if self.finding.outcome == "refuted" else self.finding.margin,
        }
        if (own := dict(self.finding.tolerance)) != self.tolerance:
            record["margin_tolerance"] = own
        if self.quotation.call:
            record["code"] = self.quotation.call
        return record


def _details(sites: list[Site], most: int) -> str:
    told = "; ".join(site.finding.detail for site in sites[:most])
    return told + (f"; and {len(sites) - most} more" if len(sites) > most else "")


def _worst(problems: list[_Ending]) -> _Ending:
    return min(problems, key=lambda problem: OUTCOMES.index(problem[0]))


class Log:
    def __init__(self) -> None:
        self.sites: dict[object, Site] = {}
        self.callers: set[Place] = set()  # the calls of helpers during which something was compared
        self.controls: dict[str, str | None] = {}  # each one's witness, once it has failed
        self.problems: list[_Ending] = []
        self.comparisons_made = 0
        self.example = self.examples = 0  # under Hypothesis: the present one, and how many were completed
        self.gave_up = False
        self.cut_short = False  # something on record explains the check's ending early
        self.trusts: dict[Trust, None] = {}

    def reached(self) -> dict[Place, int]:
        """Each line that compared, and in how many examples."""
        reached: dict[Place, int] = {}
        for site in self.sites.values():
            reached[site.file, site.line] = reached.get((site.file, site.line), 0) + site.examples
        return reached

    def at(self, places: list[Place], call: str) -> Iterator[Site]:
        return (
            site for site in self.sites.values() if site.call == call and (site.file, site.line) in places
        )

    def conclude(self, check: str, best_grade: Grade) -> CheckResult:
        claimed = [site for site in self.sites.values() if site.control is None]
        failed = [site for site in claimed if site.finding.outcome == "refuted"]
        missed = [site for site in failed if site.missed]
        problems = self._problems([site for site in claimed if not site.missed])
        if not claimed and not self.gave_up:
            problems.append(("vacuous", _NO_COMPARISON))

        result: CheckResult = {"check": check, "outcome": "passed"}
        if missed:
            count = f" and {len(missed) - 1} more" if len(missed) > 1 else ""
            result["outcome"], result["message"] = "refuted", f"{missed[0].name}{count} failed"
            result["witness"] = _details([*missed, *(s for s in failed if not s.missed)], _MOST_MISSES_TOLD)
            if problems:
                outcome, message = _worst(problems)
                result["besides_values"] = {"outcome": outcome, "message": message}
        elif problems:
            result["outcome"], result["message"] = _worst(problems)
            if failed:
                result["witness"] = failed[0].finding.detail
        else:
            result["grade"] = weakest([best_grade, *(site.grade for site in claimed)])
            digits = [site.digits for site in claimed if site.digits is not None]
            if digits and result["grade"] == "numeric":
                result["digits"] = min(digits)
        if self.sites:
            result["comparisons"] = [site.record(self._outcome(site)) for site in self.sites.values()]
        if self.controls:
            result["controls"] = [
                {"name": name, "caught": witness is not None, "witness": witness or ""}
                for name, witness in self.controls.items()
            ]
        return result

    def _outcome(self, site: Site) -> Outcome:
        unvouched = site.finding.needs_control and not any(c.vouches_for(site) for c in self.sites.values())
        return "vacuous" if unvouched else site.finding.outcome

    def _problems(self, claimed: list[Site]) -> list[_Ending]:
        problems, ranged = list(self.problems), []
        for site in claimed:
            outcome = self._outcome(site)
            if outcome == "refuted":
                problems.append((outcome, f"{site.name} failed"))
            elif (site.call, outcome) == ("ranges", "inconclusive"):
                ranged.append(site)
            elif outcome != "passed":
                advice = _UNFIT_CONTROL if site.finding.needs_control and self.controls else ""
                problems.append((outcome, f"{site.name}: {site.finding.detail}{advice}"))
            elif site.under_inner_given and site.calls < _ENOUGH_INNER_EXAMPLES:
                problems.append(("vacuous", f"{site.name}: {_FEW_EXAMPLES}"))
        if ranged:
            problems.append(
                ("inconclusive", f"of the replays, {_details(ranged, _MOST_RANGES_TOLD)}. {_AGREEING}")
            )
        return problems + self._idle_controls()

    def _idle_controls(self) -> list[_Ending]:
        undecided = {site.control for site in self.sites.values() if site.finding.outcome == "inconclusive"}
        return [
            ("inconclusive", f"the control {name!r} could not be decided.")
            if name in undecided or self.gave_up
            else (
                "vacuous",
                f"the control {name!r} passed, so the check cannot tell a wrong variant from the right one. "
                "Tighten the comparison, or make the control compare something that is wrong.",
            )
            for name, witness in self.controls.items()
            if witness is None
        ]
