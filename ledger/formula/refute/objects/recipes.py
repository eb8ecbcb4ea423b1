"""How to build points that meet the hypotheses, where drawing at random would seldom meet them.

A recipe is a guess. Every fact is checked again at the finished point, apart from the class of a function and
the law of a random variable, which hold by construction.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.formula.language.declarations import Meant
from ledger.formula.language.meaning import build
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import (
    NUMBER,
    ZERO,
    Node,
    div,
    literal,
    mul,
    neg,
    says,
    sub,
    substitute,
    sym,
    walk,
    zero_of,
)
from ledger.formula.refute.objects.patterns import (
    body_of,
    coefficients_in,
    comes_after,
    conjuncts,
    has_series,
    is_endless,
    is_norm,
    isolations,
    measured,
    names_in,
    shift,
    simplified,
)

CLASSES = ("regular", "convex", "strong", "smooth", "lipschitz")
BRANCH = "#branch"  # 1 or -1: which root of a quadratic a point takes
_WHOLE = ("size", "natural", "integer")


class Bound(NamedTuple):
    """The value stands in `relation` to `term`. For a sequence it is the term at `variable + offset`."""

    relation: str  # an order, "==", or for matrices ">>" and "<<"
    term: Node
    source: Node  # the hypothesis
    variable: str = ""
    offset: int = 0  # or the index itself, if there is no variable


@dataclass
class Recipe:
    kind: Meant  # of a value, a term or an outcome
    form: str  # the kind's name, or one that the hypotheses narrow it to
    bounds: list[Bound] = field(default_factory=list)
    equations: list[Node] = field(default_factory=list)  # to solve for it, if they fail otherwise
    square: Node | None = None  # dot(x, x)
    axis: int | None = None  # its place among the vectors that have to be orthogonal
    classes: dict[str, Node] = field(default_factory=dict)  # of a function, each with its constant
    stationary: Node | None = None  # where a function's gradient vanishes


class Plan:
    """A statement, prepared for evaluation."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.symbols = statement, statement.symbols
        done: dict[Node, Node] = {}
        self.simplified = done
        self.links = [simplified(link.claim, done) for link in statement.links]
        self.hypotheses = [
            part for claim in statement.hypotheses for part in conjuncts(simplified(claim, done))
        ]
        self.solved: list[Node] = []
        self.hypotheses = [self._made_explicit(claim) for claim in self.hypotheses]
        self.recipes: dict[str, Recipe] = {}
        self.needs: dict[str, set[str]] = {}
        self.built_in: list[Node] = []  # facts that a recipe aims at, which a floating search can pass over
        for name, symbol in self.symbols.items():
            kind = symbol.kind.inner if symbol.kind.name in ("sequence", "random") else symbol.kind
            assert kind
            self.recipes[name] = Recipe(kind, kind.name)
            self.needs[name] = {other for term in kind.parameters.values() for other in term.free}
        facts = [
            part for symbol in self.symbols.values() for fact in symbol.facts for part in conjuncts(fact)
        ]
        facts = [fact for fact in facts if not self._is_of_a_law(fact)]

        self.conditions = [
            fact for fact in dict.fromkeys(facts + self.hypotheses) if not self._is_class(fact)
        ]
        self.integers = [name for name, symbol in self.symbols.items() if self._is_whole(name, symbol.kind)]
        for claim in sorted(self.hypotheses, key=lambda claim: body_of(claim).op != "=="):
            if self._narrows(claim):
                self.built_in.append(claim)
            else:
                self._bounds(claim)
        self._assign_equations()
        self.aimed_at = [
            *facts,
            *(bound.source for recipe in self.recipes.values() for bound in recipe.bounds),
        ]
        self.built_in += [
            fact
            for name, symbol in self.symbols.items()
            if not (self.recipes[name].bounds or symbol.kind.random or symbol.kind.name == "interval")
            and not self.recipes[name].classes
            for whole in symbol.facts
            for fact in conjuncts(whole)
        ]
        self.built_in += self.solved
        self.nodes = list(walk(*self.conditions, *self.links))
        self.operations = {node.op for node in self.nodes}
        self.endless = [claim for claim in self.conditions if is_endless(claim)]
        self.finite = [claim for claim in self.conditions if not (is_endless(claim) or has_series(claim))]
        self.on_series = [claim for claim in self.conditions if has_series(claim) and not is_endless(claim)]
        self.links_on_series = [link for link, claim in enumerate(self.links) if has_series(claim)]

    def _is_whole(self, name: str, kind: Meant) -> bool:
        return kind.name in _WHOLE or says("integer", self.symbols[name].term) in self.hypotheses

    def _is_of_a_law(self, fact: Node) -> bool:
        return fact.op == "iid" or body_of(fact).op == "law"

    def _is_class(self, fact: Node) -> bool:
        """Records a function's class. A second constant of one sort stays a condition."""
        if fact.op not in CLASSES:
            return False
        name = fact.args[0].name
        constant = fact.args[-1] if len(fact.args) > 1 else ZERO
        self.needs[name] |= constant.free
        return self.recipes[name].classes.setdefault(fact.op, constant) is constant

    def _may_use(self, name: str, term: Node, *, recursive: bool = False) -> bool:
        """Whether the symbol can be built from the term, with no circle. If so, that is recorded."""
        wanted = names_in(term)
        if recursive:  # terms of sequences are ordered by their indices instead
            wanted = {other for other in wanted if other in self.symbols and not self.is_sequence(other)}
        reached, queue = set(), list(wanted)
        while queue:
            if (other := queue.pop()) not in reached:
                reached.add(other)
                queue += self.needs.get(other, ())
        if name not in reached:
            self.needs[name] |= names_in(term)
        return name not in reached

    def has_to_solve(self, name: str) -> bool:
        return any(equation not in self.built_in for equation in self.recipes[name].equations)

    def is_sequence(self, name: str) -> bool:
        return self.symbols[name].kind.name == "sequence"

    def _narrows(self, claim: Node) -> bool:
        """Equations that name a family: spheres, projectors, orthonormal columns, stationary points."""
        if claim.op != "==":
            return False
        for left, right in (claim.args, claim.args[::-1]):
            if left.op == "grad" and right.op == "zeros":
                recipe = self.recipes[left.args[0].name]
                if not recipe.stationary and self._may_use(left.args[0].name, left.args[1]):
                    recipe.stationary = left.args[1]
                    return False  # a table of values is not built that way
            vector = measured(left)
            if vector and vector.op == "sym" and self.recipes[vector.name].form in ("vector", "matrix"):
                recipe = self.recipes[vector.name]
                if not recipe.bounds and self._may_use(vector.name, right):
                    recipe.form, recipe.square = "sphere", mul(right, right) if is_norm(left) else right
                    return True
            if left.op == "dot" and right is ZERO and self._are_axes(*left.args):
                return True
            if left.op in ("matmul", "transpose") and self._narrows_matrix(left, right):
                return True
        return False

    def _are_axes(self, *vectors: Node) -> bool:
        lengths = [measured(side) for claim in self.hypotheses if claim.op == "==" for side in claim.args]
        if not all(v.op == "sym" and len(v.shape.sizes) == 1 and v in lengths for v in vectors):
            return False
        for vector in vectors:
            if self.recipes[vector.name].axis is None:
                self.recipes[vector.name].axis = sum(r.axis is not None for r in self.recipes.values())
        return True

    def _narrows_matrix(self, left: Node, right: Node) -> bool:
        matrix = next((arg for arg in left.args if arg.op == "sym"), None)
        if matrix is None or len(matrix.shape.sizes) != 2:
            return False
        recipe, shapes = self.recipes[matrix.name], [arg.op for arg in left.args]
        if recipe.bounds or any(arg is not matrix and arg.args != (matrix,) for arg in left.args):
            return False
        symmetric = recipe.form in ("symmetric", "psd", "projector")
        general = recipe.form in ("matrix", "invertible")
        if left.op == "transpose" and right is matrix and (general or recipe.form == "idempotent"):
            recipe.form = "symmetric" if general else "projector"
        elif left.op == "transpose" and right is neg(matrix) and general:
            recipe.form = "skew"
        elif shapes == ["sym", "sym"] and right is matrix and (general or symmetric):
            recipe.form = "projector" if symmetric else "idempotent"
        elif "transpose" in shapes and right.op == "eye" and general:
            recipe.form = "orthogonal"
        else:
            return False
        return True

    def _divided(self, isolation: tuple[Node, str, Node]) -> tuple[Node, str, Node]:
        """With the factors that are plainly positive moved to the other side."""
        product, relation, term = isolation
        factors = list(product.args) if product.op == "mul" else []
        factors.sort(
            key=lambda factor: (not self._is_positive(factor), factor.op == "sym", factor.name.islower())
        )
        if not factors or not all(map(self._is_positive, factors[:-1])):
            return isolation
        return factors[-1], relation, div(term, mul(*factors[:-1]))

    def _is_positive(self, node: Node) -> bool:
        if node.op == "sym":
            return node.name in self.symbols and self.symbols[node.name].kind.name in ("positive", "size")
        if node.op == "num":
            return node.ratio[0] > 0
        return node.op in ("mul", "add", "inv") and all(map(self._is_positive, node.args))

    def _made_explicit(self, claim: Node) -> Node:
        """A recurrence that is linear or quadratic in its newest term, beside that term's formula.

        The formula implies the recurrence, so the two under `or` say no more and no less than it does.
        """
        body = body_of(claim)
        if claim.op != "ForAll" or body.op != "==" or body.args[0].shape != NUMBER:
            return claim
        terms = [
            part for part in walk(body) if part.op == "term" and shift(part.args[1], claim.name) is not None
        ]
        newest = max(terms, key=lambda term: shift(term.args[1], claim.name) or 0, default=None)
        offset = newest and shift(newest.args[1], claim.name)
        for target, _, term in isolations(body):
            if (
                target in terms
                and shift(target.args[1], claim.name) == offset
                and comes_after(target, term, claim.name)
            ):
                return claim
        coefficients = newest and coefficients_in(sub(*body.args), newest)
        if not newest or not coefficients or len(coefficients) not in (2, 3):
            return claim
        formula = "-c/b" if len(coefficients) == 2 else "-b/(2*a) + branch*sqrt((b/(2*a))**2 - c/a)"
        root = build(formula, branch=sym(BRANCH), **dict(zip("cba", coefficients, strict=False)))
        explicit = claim.with_args((says("or", says("==", newest, root), body), *claim.args[1:]))
        self.solved.append(explicit)
        return explicit

    def _assign_equations(self) -> None:
        """Each equation that no bound meets goes to the last number in it, or else to the last array."""
        met = [bound.source for recipe in self.recipes.values() for bound in recipe.bounds]
        order = sorted(self.symbols, key=lambda name: self.symbols[name].term.shape == NUMBER)[::-1]
        for claim in self.hypotheses:
            if claim.op != "==" or claim in met:
                continue
            spheres = [v.name for side in claim.args if (v := measured(side)) and claim in self.built_in]
            for name in spheres or [name for name in order if claim not in self.built_in]:
                term, recipe = self.symbols[name].term, self.recipes[name]
                if (
                    name not in claim.free
                    or term.shape.sort not in ("number", "array")
                    or name in self.integers
                ):
                    continue
                defined = any(bound.relation == "==" for bound in recipe.bounds)
                others = substitute(claim, {name: zero_of(term.shape)})
                if not defined and self._may_use(name, others):
                    recipe.equations.append(claim)
                    break

    def _bounds(self, claim: Node) -> None:
        variable = claim.name if claim.op == "ForAll" else ""
        body = body_of(claim)
        choices = []
        for target, relation, term in map(
            self._divided, isolations(body.args[0] if claim in self.solved else body)
        ):
            name, offset = target.name, 0
            if target.op == "term":
                name = target.args[0].name
                found = shift(target.args[1], variable) if variable else literal(target.args[1])
                if found is None or not comes_after(target, term, variable):
                    continue
                offset = found
            elif target.op not in ("sym", "random") or variable or term.random or name in self.integers:
                continue
            recipe = self.recipes[name]
            if recipe.kind.random or not _takes(recipe, relation, target):
                continue
            if any(
                old[:1] + old[3:] == (relation, variable, offset) and relation == "=="
                for old in recipe.bounds
            ):
                continue
            rank = (offset, list(self.symbols).index(name) * (relation != "=="))
            choices.append((rank, name, Bound(relation, term, claim, variable, offset)))
        for _, name, bound in sorted(choices, key=lambda choice: choice[0], reverse=True):
            if self._may_use(name, bound.term, recursive=self.is_sequence(name)):
                self.recipes[name].bounds.append(bound)
                return


def _takes(recipe: Recipe, relation: str, target: Node) -> bool:
    if relation in (">>", "<<"):
        return recipe.form in ("matrix", "symmetric", "invertible") or (
            recipe.form in ("psd", "pd") and relation == ">>"
        )
    return (
        target.shape == NUMBER
        or recipe.form in ("vector", "matrix")
        or (not recipe.bounds and recipe.form != "sphere")
    )
