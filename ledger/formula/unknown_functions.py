"""An equation with parts of which nothing is known, as SymPy allows. It can be proved, but not refuted."""

from ledger.formula.calculus.rewrite import OPAQUE
from ledger.formula.decide import decide
from ledger.formula.decision import Decision
from ledger.formula.kernel.enclosure import precision
from ledger.formula.language.meaning import build
from ledger.formula.language.statement import Link, Statement
from ledger.formula.language.terms import Node, add, mul, num, walk
from ledger.formula.oracles.rules import cases as rules


def decide_with_unknown_functions(statement: Statement) -> Decision:
    """The rules prove it for every function. One choice of them is then decided, to cross-examine that."""
    claim = statement.links[0].claim
    names = list(dict.fromkeys(node.name for node in walk(claim) if node.op in OPAQUE))
    with precision(128):
        proof = rules.ask(statement, 0, lambda *_: False)
    if proof is None:
        return Decision(
            "inconclusive", message=f"It was not proved, and {min(names)} has no known value to try."
        )
    instance = _with_examples(claim, names, {})
    example = decide(statement._replace(links=(Link("", instance, instance),)), advise=False)
    if example.outcome == "vacuous":
        return example
    if example.outcome == "refuted":
        return Decision(
            "inconclusive", message="It was not proved for every choice of its unknown functions."
        )
    message = f"Proved {proof.how}, whatever its unknown functions are."
    return Decision("passed", proof.grade, message, cases=1, trusts=("rules",))


def _with_examples(node: Node, names: list[str], done: dict[Node, Node]) -> Node:
    """Each unknown function becomes a different bell curve."""
    if node not in done:
        args = tuple(_with_examples(arg, names, done) for arg in node.args)
        if node.op in OPAQUE:
            squares = (mul(num(1, place + 2), build("x**2", x=arg)) for place, arg in enumerate(args))
            done[node] = build("c*exp(-s)", c=num(names.index(node.name) + 2), s=add(*squares))
        else:
            done[node] = node.with_args(args)
    return done[node]
