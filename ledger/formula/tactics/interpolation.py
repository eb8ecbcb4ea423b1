"""Functions of a class: state its inequality for each pair of points at which the function is mentioned."""

from itertools import permutations

from ledger.formula.language.terms import FALSE, RELATIONS, ZERO, Node, says, walk
from ledger.formula.tactics.logic import outer_parts
from ledger.formula.tactics.proof import Effort, Proof, Stuck

MOST_POINTS = 8


def interpolate(proof: Proof, claim: Node) -> None:
    normal = proof.context.normal
    points: dict[Node, dict[Node, None]] = {}
    stated = [claim, *(fact for fact in proof.context.facts if fact.op in RELATIONS)]
    own = set(walk(*map(normal.term, claim.args)))
    for part in outer_parts(*stated, *(normal.term(side) for relation in stated for side in relation.args)):
        if part.op in ("apply", "grad"):
            point = normal.term(part.args[1])
            # Of the many terms of a sequence that are known by now, only the claim's matter.
            letters = [atom for word in normal.array(point) for atom, _ in word]
            if claim is FALSE or own.issuperset(letters) or all(x.op != "term" for x in walk(point)):
                points.setdefault(part.args[0], {})[point] = None
    for function, places in points.items():
        if len(places) > MOST_POINTS:
            raise Stuck
        known = {fact.op: fact.args[-1] for fact in proof.context.facts if fact.args[:1] == (function,)}
        for name, constants in _inequalities(proof, known):
            for x, y in permutations(places, 2):
                proof.lemma(name, f=function, x=x, y=y, **constants)
        for x in places if "lipschitz" in known else ():
            proof.lemma("function.lipschitz", f=function, x=x, G=known["lipschitz"])


def _inequalities(proof: Proof, known: dict[str, Node]) -> list[tuple[str, dict[str, Node]]]:
    """The strongest inequality that applies, and a simpler one where that one may degenerate to nothing."""
    constants = {name: known[op] for op, name in (("strong", "mu"), ("smooth", "L")) if op in known}
    plain = "function.strongly-convex" if "mu" in constants else "function.convex"
    lower = (
        [(plain, {name: value for name, value in constants.items() if name == "mu"})]
        if "convex" in known
        else []
    )
    if "L" not in constants:
        return lower
    name = plain.replace(".", ".smooth-") if lower else "function.smooth"
    if proof.show(says(">", constants["L"], constants.get("mu", ZERO)), Effort.LIGHT):
        return [(name, constants)]
    return [(name, constants), *(lower or [("function.descent", constants)])]
