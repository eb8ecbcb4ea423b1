"""Polynomial and algebraic statements, decided by z3. Its answer is not checked."""

from ledger.formula.calculus.box import box_of
from ledger.formula.calculus.rewrite import lower
from ledger.formula.calculus.smt import Question, is_algebraic
from ledger.formula.effort import Unknown
from ledger.formula.language.statement import Statement
from ledger.formula.oracles.answers import Objection, Proof

_WORK = 200_000  # in z3's own units, which do not depend on the machine


def ask(statement: Statement, link: int) -> Proof | Objection | None:
    """A proof shows that the link has a value too, unless the statement assumes that."""
    domains = box_of(statement)
    planar = [name for name, domain in domains.items() if domain.kind == "complex"]
    try:
        claims = [lower(other.claim, None, planar) for other in statement.links]
        if not is_algebraic(claims[link], domains):
            return None
        question = Question(domains, (lower(fact, None, planar) for fact in statement.facts))
        for claim in claims if statement.defined else ():
            question.where_it_may_have_a_value(claim)
        question.where_it_may_not_hold(claims[link])
    except Unknown:
        return None
    answer = question.answer(_WORK)
    if answer.impossible:
        return Proof("by z3", "exact", "z3")
    return None if answer.place is None else Objection(answer.place)
