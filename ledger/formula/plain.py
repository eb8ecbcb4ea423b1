"""Decide a formula: try to refute it, then to prove it, and otherwise weigh the evidence."""

from contextlib import suppress
from itertools import islice

from flint import fmpq

from ledger.formula.calculus.bisection import Bisection
from ledger.formula.calculus.evaluate import precision
from ledger.formula.calculus.exact.short_cuts import is_laborious, with_closed_forms
from ledger.formula.calculus.intervals import end_value
from ledger.formula.calculus.rewrite import MAY_DIVERGE, OPAQUE, difference, lower
from ledger.formula.decision import Decision
from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import BINDERS, Formula, Node, infinite, substitute, walk
from ledger.formula.oracles.rules.algebra import Prover
from ledger.formula.refute.numbers.comparison import PointResult
from ledger.formula.refute.numbers.sampling import Refuted, Sampler
from ledger.formula.theory import arithmetic as ar

INTERNAL_ERROR = "An internal error stopped the check"
_PROOF_WORK = 3_000_000
_FEWEST_POINTS = 3


def decide_plain(statement: Statement) -> Decision | None:
    claim = statement.links[0].claim
    domains = {name: symbol.domain for name, symbol in statement.symbols.items() if symbol.domain}
    plain = len(statement.links) == 1 and not statement.hypotheses and len(domains) == len(statement.symbols)
    boxed = not any(
        end.free for symbol in statement.symbols.values() for end in symbol.kind.parameters.values()
    )
    if not (plain and boxed and claim.op in ("==", "<", "<=", ">", ">=")):
        return None
    return decide_relation(Formula(claim.args[0], claim.op, claim.args[1], domains))


def decide_relation(formula: Formula) -> Decision:
    try:
        with precision(128):
            return _decide(formula)
    except Refuted as refutation:
        return refutation.decision
    except Unknown as obstacle:
        return Decision("inconclusive", message=f"It could not be decided: {obstacle}.")
    except RecursionError:
        return Decision(
            "inconclusive", message="It nests too deeply once expanded. Split it into several claims."
        )
    except Exception as fault:  # a fault of ours says nothing about the formula
        return Decision("inconclusive", message=f"{INTERNAL_ERROR}: {type(fault).__name__}: {fault}.")


def _decide(written: Formula) -> Decision:
    fixed: dict[str, Node] = {}
    for name, (_, low, high, *_) in written.domains.items():
        if low and high:
            width = fmpq(0) if low == high else end_value(high) - end_value(low)
            if width < 0:
                return Decision("vacuous", message=f"The domain of {name} is empty. Put the lower end first.")
            if ar.is_zero(width):
                fixed[name] = lower(low)
            elif not width > 0:
                raise Unknown(f"the ends of the domain of {name} cannot be told apart")
    done: dict[Node, Node] = {}
    domains = written.domains
    planar = [name for name, domain in domains.items() if domain.kind == "complex"]
    left, right = lower(written.left, done, planar), lower(written.right, done, planar)
    if fixed:
        left, right = substitute(left, fixed), substitute(right, fixed)
        domains = {name: domain for name, domain in domains.items() if name not in fixed}
    formula = quick = Formula(left, written.relation, right, domains)
    ops = {node.op for node in done} | {leaf.op for node in done for leaf in node.args} | {left.op, right.op}
    # A sum up to a symbol is short at the first point, so its closed form can wait until a proof has failed.
    if not ops.isdisjoint(BINDERS) and any(
        is_laborious(node) and (node.op == "Integral" or not node.args[2].free) for node in walk(left, right)
    ):
        quick = _with_short_cuts(formula)
    sampler, prover = Sampler(formula, quick, fixed), Prover(formula, Budget(_PROOF_WORK + 200 * len(done)))
    if not ops.isdisjoint(OPAQUE):
        return _with_unknown_parts(prover)
    return _for_all(sampler, prover) if domains else _constant(sampler, prover)


def _with_short_cuts(formula: Formula) -> Formula:
    left, relation, right, domains = formula
    budget = Budget(300_000)
    with suppress(Unknown):
        left, right = (with_closed_forms(side, domains, budget) for side in (left, right))
    return Formula(left, relation, right, domains)


def _with_unknown_parts(prover: Prover) -> Decision:
    if how := prover.prove():
        return Decision("passed", "exact", f"{how}, whatever its unknown functions are.")
    if prover.nowhere:
        return _nowhere(prover.nowhere, 0)
    names = sorted(
        {node.name for node in walk(prover.formula.left, prover.formula.right) if node.op in OPAQUE}
    )
    return Decision("inconclusive", message=f"It was not proved, and {names[0]} has no known value to try.")


def _nowhere(cause: str, cases: int) -> Decision:
    message = f"The formula has no value anywhere that it was tried: {cause}. Mend it, or its domain."
    return Decision("vacuous", message=message, cases=cases)


def _constant(sampler: Sampler, prover: Prover) -> Decision:
    """A formula without symbols: one evaluation may be a proof."""
    comparer, budget = sampler.comparer, Budget(2_500_000)
    finding = comparer.at({}, (128,), budget)
    if finding.result in ("agrees", "unknown"):
        how = prover.prove()
        if prover.nowhere:
            return _nowhere(prover.nowhere, 1)
        if how and finding.result == "agrees":
            return Decision("passed", "exact", f"{how}.", cases=1)
        comparer.residue = prover.residue
        spent = 2_500_000 - budget.left
        light = all(node.op not in MAY_DIVERGE for node in walk(prover.formula.left, prover.formula.right))
        if spent < 12_000 or (spent < 300_000 and not finding.digits):
            deeper = comparer.at(
                {}, (256, 1024, 4096, 32768) if light else (256, 1024), Budget(max(100_000, 8 * spent)), 10**6
            )
            if deeper.result == "agrees" and deeper.digits is None:
                deeper = comparer.at({}, (128, 256), budget)
            finding = finding if deeper.result == "unknown" else deeper
        if how and finding.result in ("agrees", "holds"):
            return Decision("passed", "exact", f"{how}.", cases=1)
    if finding.result == "holds" and finding.guessed:
        certified = comparer.strictly({}, budget)
        finding = certified if certified.result in ("holds", "fails") and not certified.guessed else finding
    sampler.record(finding, {}, ordinary=True)
    if finding.result == "holds" and not finding.guessed:
        return _evaluated(finding)
    if finding.result == "undefined":
        return _nowhere(finding.reason, 1)
    if doubt := _doubt(sampler, sampler.tally["holds"] + sampler.tally["agrees"] > 0):
        return doubt
    what = f"The sides agree to {sampler.digits} digits" if sampler.digits else "It holds"
    basis = "an uncertified estimate" if sampler.guessed else "ball arithmetic"
    return Decision("passed", "numeric", f"{what}, by {basis}. No proof was found.", "", 1, sampler.digits)


def _evaluated(finding: PointResult) -> Decision:
    if finding.gap is not None and (ar.is_zero(finding.gap) or type(finding.gap) is fmpq):
        return Decision("passed", "exact", "Proved by exact evaluation.", cases=1)
    return Decision("passed", "certified", f"Proved in ball arithmetic: {finding.witness({})}.", cases=1)


def _doubt(sampler: Sampler, supported: bool) -> Decision | None:
    """Why the evidence is not enough, if it is not."""
    if sampler.doubt:
        message = f"{sampler.doubt}."
    elif not supported:
        message = f"It was neither proved nor refuted, and too little could be evaluated: {sampler.obstacle}."
    elif not sampler.clean:
        message = (
            "The sides agree, but a term is too small to show at the precision reached. State it separately."
        )
    else:
        return None
    return Decision("inconclusive", message=message, cases=sampler.cases)


def _for_all(sampler: Sampler, prover: Prover) -> Decision:
    formula, first = prover.formula, sampler.points.first()
    finding = sampler.comparer.at(first, (96,), Budget(400_000 + prover.budget.left - _PROOF_WORK), 0)
    sampler.refute_if(finding, first)
    sampler.defined = finding.result in ("holds", "agrees")
    proof: Decision | None = None
    if how := prover.prove():
        proof = Decision("passed", "exact", f"{how}.", cases=1)
    elif prover.nowhere:
        return _nowhere(prover.nowhere, 1)
    sampler.comparer.residue = prover.residue
    if not proof and sampler.comparer.formula is formula:
        sampler.comparer.formula = _with_short_cuts(formula)
    ordered = formula.relation != "==" and not (infinite(formula.left) or infinite(formula.right))
    if ordered and not proof:
        proof = _bisect(sampler, 6_000)
    if proof and sampler.defined:
        return proof
    supporting, unknown = sampler.search()
    if ordered and not proof and not sampler.doubt:
        proof = _bisect(sampler, 120_000)
    if proof and sampler.defined:
        return proof
    if not (sampler.defined or sampler.doubt) and 2 * sampler.tally["undefined"] > sampler.cases:
        return _nowhere(sampler.obstacle, sampler.cases)
    held = sampler.tally["holds"] + sampler.tally["agrees"]
    if doubt := _doubt(sampler, held >= _FEWEST_POINTS and supporting >= max(1, unknown)):
        return doubt
    digits = f", to at least {sampler.digits} digits" if sampler.digits else ""
    skipped = f" {sampler.tally['unknown']} more could not be evaluated." if sampler.tally["unknown"] else ""
    basis = ", partly by uncertified estimates" if sampler.guessed else ""
    message = f"It held at {held} points{digits}{basis}.{skipped} No proof was found."
    return Decision("passed", "sampled", message, "", held, sampler.digits)


def _bisect(sampler: Sampler, work: int) -> Decision | None:
    left, relation, right, domains = sampler.comparer.formula
    with suppress(Unknown):
        bisection = Bisection(
            difference(left, relation, right), domains, Budget(work), strict="=" not in relation
        )
        sampler.visit(filter(sampler.is_inside, islice(bisection.search(), 20)), work)
        if bisection.pinch and "=" not in relation:
            found = sampler.comparer.at(bisection.pinch, (128,), Budget(20_000))
            if found.gap is not None and found.gap * 10**8 < 1:
                sampler.doubt = f"The sides may touch, close to the point {found.witness(bisection.pinch)}"
        if bisection.proved:
            boxes = f"{bisection.boxes} box{'es' * (bisection.boxes > 1)}"
            return Decision("passed", "certified", f"Proved in interval arithmetic, on {boxes}.", cases=1)
    return None
