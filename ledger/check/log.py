"""A check's findings, kept by their place in its source, and the outcome that they add up to."""

from ledger.check.finding import Finding
from ledger.outcomes import GRADES, OUTCOMES, Grade, Outcome, Trust, weakest
from ledger.records import CheckResult, Comparison

_NO_COMPARISON = "no comparison was made. Compare two routes by `ev.equal`, `ev.close` or the like."
_HIDDEN = (
    "a truth value from `allclose` or the like hides its tolerance from the ledger. "
    "Give the two sides to `ev.close`, or add a control."
)
_FEW_EXAMPLES = (
    "few examples reached it, under a `@given` inside the check. "
    "Put `@given` on the check itself, where the ledger can count them all."
)
_ENOUGH_INNER_EXAMPLES = 10  # a tenth of those that Hypothesis runs by default
_MOST_RANGES_TOLD = 3
_SITE_ORDER: tuple[Outcome, ...] = ("refuted", "error", "inconclusive", "passed", "vacuous")


class Site:
    """One comparison in the source. One failure refutes it, and one sharp case saves it from vacuity."""

    def __init__(self, call: str, file: str, line: int, where: str, control: str | None) -> None:
        self.call, self.file, self.line, self.where, self.control = call, file, line, where, control
        self.examples = 0  # the Hypothesis examples that reached it
        self._last_example = -1
        self.label = ""
        self.calls = self.cases = 0
        self.under_inner_given = False
        self.tolerance: dict[str, float] = {}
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
        if finding.digits is not None:
            self.digits = finding.digits if self.digits is None else min(self.digits, finding.digits)
        for name, value in finding.tolerance:
            self.tolerance[name] = max(value, self.tolerance.get(name, value))
        strain = 0 if finding.outcome == "refuted" else finding.strain  # the last failure is the most shrunk
        rank = _SITE_ORDER.index(finding.outcome), finding.needs_control, -strain
        if self._rank is None or rank <= self._rank:
            self._rank, self.finding, self.label = rank, finding, label

    def outcome(self, *, controlled: bool) -> Outcome:
        return "vacuous" if self.finding.needs_control and not controlled else self.finding.outcome

    @property
    def name(self) -> str:
        return f"`{self.call}` at {self.where}" + (f" ({self.label})" if self.label else "")

    def record(self, *, controlled: bool) -> Comparison:
        return {
            "call": self.call,
            "where": self.where,
            "label": self.label,
            "control": self.control,
            "outcome": self.outcome(controlled=controlled),
            "cases": self.cases,
            "tolerance": self.tolerance,
            "margin": self.finding.detail if self.finding.outcome == "refuted" else self.finding.margin,
        }


def _ranges_summary(sites: list[Site]) -> str:
    more = len(sites) - _MOST_RANGES_TOLD
    told = "; ".join(site.finding.detail for site in sites[:_MOST_RANGES_TOLD])
    return f"of the replays, {told}" + (f"; and {more} more in the report." if more > 0 else ".")


class Log:
    def __init__(self) -> None:
        self.sites: dict[object, Site] = {}
        self.controls: dict[str, str | None] = {}  # each one's witness, once it has failed
        self.problems: list[tuple[Outcome, str]] = []
        self.comparisons_made = 0
        self.example = self.examples = 0  # under Hypothesis: the present one, and how many were completed
        self.gave_up = False
        self.trusts: dict[Trust, None] = {}

    def ended_check(self) -> bool:
        """Whether something on record explains the check's ending early."""
        failed = any(
            site.finding.outcome == "refuted" and site.control is None for site in self.sites.values()
        )
        return failed or self.gave_up

    def conclude(self, check: str, best_grade: Grade, *, doubt_truths: bool) -> CheckResult:
        for site in self.sites.values() if doubt_truths else ():
            if site.finding.of_truths:
                site.finding = site.finding._replace(needs_control=True, detail=_HIDDEN)
                site.grade = "numeric"
        controlled = any(witness is not None for witness in self.controls.values())
        claimed = [site for site in self.sites.values() if site.control is None]
        result: CheckResult = {"check": check, "outcome": "passed"}
        ranged = [site for site in claimed if (site.call, site.finding.outcome) == ("ranges", "inconclusive")]
        problems = list(self.problems)
        for site in claimed:
            outcome = site.outcome(controlled=controlled)
            if outcome == "refuted":
                problems.append((outcome, f"{site.name} failed"))
                result.setdefault("witness", site.finding.detail)
            elif outcome != "passed" and site not in ranged:
                problems.append((outcome, f"{site.name}: {site.finding.detail}"))
            elif site.under_inner_given and site.calls < _ENOUGH_INNER_EXAMPLES:
                problems.append(("vacuous", f"{site.name}: {_FEW_EXAMPLES}"))
        if ranged:
            problems.append(("inconclusive", _ranges_summary(ranged)))
        problems += self._idle_controls()
        if not claimed and not self.gave_up:
            problems.append(("vacuous", _NO_COMPARISON))

        if problems:
            result["outcome"], result["message"] = min(
                problems, key=lambda problem: OUTCOMES.index(problem[0])
            )
        else:
            result["grade"] = weakest([best_grade, *(site.grade for site in claimed)])
            digits = [site.digits for site in claimed if site.digits is not None]
            if digits and result["grade"] == "numeric":
                result["digits"] = min(digits)
        if self.sites:
            result["comparisons"] = [site.record(controlled=controlled) for site in self.sites.values()]
        if self.controls:
            result["controls"] = [
                {"name": name, "caught": witness is not None, "witness": witness or ""}
                for name, witness in self.controls.items()
            ]
        return result

    def _idle_controls(self) -> list[tuple[Outcome, str]]:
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
