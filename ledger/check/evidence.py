"""`Evidence`: the object through which a check compares, and shows that it could have failed."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

from ledger.check import approximate, exact, exhibits, order, quoting, reported, statistical
from ledger.check.alteration import Transcript
from ledger.check.approximate import Tolerance
from ledger.check.finding import ComparisonFailed, Finding, GaveUp, Unusable
from ledger.check.log import KINDS, Log, Site
from ledger.records import Attachment, Figure, Table, Value

if TYPE_CHECKING:
    import numpy as np

_HERE = os.path.join(os.path.dirname(__file__), "")


def _under_hypothesis() -> bool:
    return "hypothesis" in sys.modules and sys.modules["hypothesis"].currently_in_test_context()


class Evidence:
    """A check's only argument. A failed comparison refutes, and all but `reproduces` end the check."""

    reported: Mapping[str, str]
    """The claim's `reported` values, as typed. One counts as checked if a comparison depends on it."""

    def __init__(
        self,
        *,
        seed: int = 0,
        values: Mapping[str, str] | None = None,
        digits: int | None = None,
        root: str = "",
        outlasts: Collection[str] = (),
    ) -> None:
        """`outlasts` names the comparisons whose failure is recorded without ending the check."""
        self.reported = self._reported = reported.ReportedValues(values or {})
        self._seed, self._digits, self._root = seed, digits, os.path.join(root or os.getcwd(), "")
        self._rng: np.random.Generator | None = None
        self._working_digits = sys.modules["mpmath"].mp.dps if digits else None
        self._process = os.getpid()
        self._log = Log()
        self._control: str | None = None
        self._example: Callable[[], str] | None = None
        self._trace: list[Any] = []
        self._outlasts = outlasts
        self._transcript = Transcript(values or {})
        self._values = self._transcript.values
        self._known_beforehand: set[str] = set()  # looked up before they were reproduced
        self._figures: dict[str, Figure] = {}
        self._tables: dict[str, Table] = {}
        self._attachments: dict[str, Attachment] = {}

    @property
    def rng(self) -> np.random.Generator:
        """A NumPy generator, seeded by the run's seed and the check's name."""
        if self._rng is None:
            import numpy as np

            self._rng = np.random.default_rng(self._seed)
        return self._rng

    def equal(self, a: Any, b: Any, *, label: str = "") -> None:
        """a = b exactly. Floats are refused, and SymPy expressions are decided as formulas are."""
        self._compare("equal", label, (a, b), lambda: exact.equal(a, b))

    def close(self, a: Any, b: Any, *, rtol: Any = None, atol: Any = None, label: str = "") -> None:
        """|a − b| ≤ atol + rtol |b| for each element. Only a numeric check's `digits` gives a default."""

        def compare() -> Finding:
            if rtol is None and atol is None and not self._digits:
                raise Unusable("`close` has no default tolerance. Give `rtol`, `atol` or both.")
            relative = Fraction(1, 10**self._digits) if rtol is None and self._digits else rtol
            trace = self._trace if self._digits and self._control is None else None
            return approximate.close(a, b, Tolerance.of(relative, atol), self._digits, trace)

        self._compare("close", label, (a, (b, rtol, atol)), compare)

    def less(self, a: Any, b: Any, *, label: str = "") -> None:
        """a < b for each element. A scalar may bound an array."""
        self._compare(
            "less",
            label,
            (a, b),
            lambda: order.ordered(
                a, b, strict=True, digits=self._digits, ties_refute=self._control is not None
            ),
        )

    def at_most(self, a: Any, b: Any, *, rtol: Any = 0, atol: Any = 0, label: str = "") -> None:
        """a ≤ b + atol + rtol |b| for each element. A scalar may bound an array."""
        self._compare(
            "at_most",
            label,
            (a, (b, rtol, atol)),
            lambda: order.ordered(
                a, b, strict=False, digits=self._digits, tolerance=Tolerance.of(rtol, atol)
            ),
        )

    def agrees(
        self,
        samples: Any,
        prediction: Any,
        *,
        rtol: float = 0,
        atol: float = 0,
        false_alarm: float = 1e-4,
        label: str = "",
    ) -> None:
        """The mean of independent `samples`, over their first axis, is `prediction`.

        A true prediction is refuted with probability at most `false_alarm`, if the mean is close to
        Gaussian. atol + rtol |prediction| is allowed on top, for a known bias such as a finite size.
        """
        self._compare(
            "agrees",
            label,
            (samples, (prediction, rtol, atol)),
            lambda: statistical.agrees(samples, prediction, Tolerance.of(rtol, atol), false_alarm),
        )

    def mean_at_most(
        self,
        samples: Any,
        bound: Any,
        *,
        rtol: float = 0,
        atol: float = 0,
        false_alarm: float = 1e-4,
        label: str = "",
    ) -> None:
        """The mean of independent `samples`, over their first axis, is at most `bound`."""
        self._compare(
            "mean_at_most",
            label,
            (samples, (bound, rtol, atol)),
            lambda: statistical.mean_at_most(samples, bound, Tolerance.of(rtol, atol), false_alarm),
        )

    def formula(
        self,
        text: str | Sequence[str],
        domains: Mapping[str, Any] | None = None,
        /,
        *,
        given: str | Sequence[str] = (),
        let: Mapping[str, str] | None = None,
        **more_domains: Any,
    ) -> None:
        """Decide a formula as a claim file's is: `ev.formula("Abs(x) == x", x="real", given="x >= 0")`."""
        from ledger.check.formulas import formula

        domains = {**(domains or {}), **more_domains}
        label = text if isinstance(text, str) else "; ".join(text)
        self._compare(
            "formula", label, ((text, domains, given, let), None), lambda: formula(text, domains, given, let)
        )

    def reproduces(self, name: str, value: Any) -> None:
        """`value` rounds to the reported value `name` at its printed precision, or meets its bound."""
        self._compare(
            "reproduces",
            name,
            (value, None),
            lambda: self._replayed(name, *reported.reproduces(name, self._typed(name), value)),
        )

    def ranges(self, name: str, samples: Any, censored: Any = None) -> None:
        """Show where the reported value `name` lies among replays. The check ends `inconclusive`.

        `censored` marks the samples that are only lower bounds. None and infinity mean "never reached".
        """
        self._compare(
            "ranges",
            name,
            (samples, None),
            lambda: self._replayed(name, *reported.ranges(name, self._typed(name), samples, censored)),
        )

    @contextmanager
    def control(self, name: str) -> Iterator[None]:
        """A deliberately wrong variant. A comparison in the block has to fail, and ends the block."""
        outer, self._control = self._control, str(name)
        self._log.controls.setdefault(str(name), None)
        try:
            yield
        except ComparisonFailed:
            pass
        finally:
            self._control = outer

    def inconclusive(self, reason: str) -> NoReturn:
        """End the check without a decision, and say why."""
        self._log.gave_up = self._log.cut_short = True
        self._log.problems.append(("inconclusive", str(reason)))
        raise GaveUp

    def figure(self, name: str, figure: Any, caption: str = "") -> None:
        """Show a matplotlib Figure in the report."""
        self._figures[name] = exhibits.figure(name, figure, caption)

    def table(self, name: str, data: Any, caption: str = "", *, columns: Sequence[str] | None = None) -> None:
        """Show a table: a mapping of columns, a list of mappings, or a list of rows under `columns`."""
        self._tables[name] = exhibits.table(name, data, columns, caption)

    def attach(self, name: str, text: str, caption: str = "") -> None:
        """Offer a text file, such as a protocol, for download from the report."""
        self._attachments[name] = exhibits.attachment(name, text, caption)

    def __repr__(self) -> str:
        return "ev"

    def _typed(self, name: str) -> str:
        return self._reported.peek(name)

    def _replayed(self, name: str, finding: Finding, value: Value | None) -> Finding:
        if value and self._control is None:
            if name in self._reported.looked_up and "matches" in value:
                self._known_beforehand.add(name)
            if name not in self._values or self._values[name].get("matches", True):
                self._values[name] = value  # a miss stays on record
        return finding

    def _compare(self, call: str, label: str, sides: tuple[Any, Any], compare: Callable[[], Finding]) -> None:
        site = self._site(call, label if KINDS[call] == "reported" else "", sys._getframe(2))
        try:
            self._require_working_precision()
            finding = compare()
        except Exception as error:
            cause = str(error) if isinstance(error, Unusable) else f"{type(error).__name__}: {error}"
            site.add(Finding("error", detail=cause, cases=0), str(label), self._log.example)
            self._log.problems.append(("error", f"{site.name}: {cause}"))
            self._end_owner(site.finding)
            raise
        self._end_owner(finding)
        if finding.outcome == "refuted" and (case := self._case(call, sys._getframe(2))):
            finding = finding._replace(detail=f"{finding.detail}, for {case}")
        site.add(finding, str(label), self._log.example)
        if self._control is None:
            self._log.comparisons_made += 1
            self._log.trusts |= dict.fromkeys(finding.trusts)
            if self._reported.looked_up:
                self._transcript.note((site.where, call), *sides, failed=finding.outcome == "refuted")
        if finding.outcome == "refuted" and (self._control is not None or call not in self._outlasts):
            self._log.cut_short |= self._control is None
            if self._control is not None and self._log.controls[self._control] is None:
                self._log.controls[self._control] = finding.detail
            raise ComparisonFailed(finding.detail)

    def _case(self, call: str, caller: FrameType) -> str:
        """The Hypothesis example and the loop variables. A reported value is named by its witness."""
        loops = quoting.loop_case(caller) if self._control is None and KINDS[call] != "reported" else ""
        return ", ".join(filter(None, (self._example() if self._example else "", loops)))

    def _site(self, call: str, value_name: str, caller: FrameType) -> Site:
        file = caller.f_code.co_filename
        key = file, caller.f_code.co_firstlineno, caller.f_lineno, caller.f_lasti, self._control, value_name
        outer = caller.f_back
        while outer and not outer.f_code.co_filename.startswith(_HERE):
            self._log.callers.add((outer.f_code.co_filename, outer.f_lineno))
            outer = outer.f_back
        if key not in self._log.sites:
            where = file.removeprefix(self._root) if file.startswith(self._root) else os.path.basename(file)
            self._log.sites[key] = Site(
                call, file, caller.f_lineno, f"{where.replace(os.sep, '/')}:{caller.f_lineno}", self._control
            )
            self._log.sites[key].quotation = quoting.quote(caller)
            self._log.sites[key].under_inner_given = self._example is None and _under_hypothesis()
        return self._log.sites[key]

    def _require_working_precision(self) -> None:
        if self._working_digits and (now := sys.modules["mpmath"].mp.dps) < self._working_digits:
            raise Unusable(
                f"the check lowered mpmath's precision from {self._working_digits} digits to {now}. "
                "Leave `mp.dps` to the ledger, which varies it."
            )

    def _end_owner(self, finding: Finding) -> None:
        """A finding in a forked copy of the check would be lost with that copy, so the check ends."""
        if finding.outcome != "passed" and self._control is None and os.getpid() != self._process:
            print(
                f"A comparison in a child process ended {finding.outcome}: {finding.detail}", file=sys.stderr
            )
            os.kill(self._process, signal.SIGTERM)
