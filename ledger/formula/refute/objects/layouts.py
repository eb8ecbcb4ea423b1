"""The discrete choices to try: sizes, other integers, the number of outcomes, and how functions are given."""

from collections.abc import Iterator
from random import Random

from ledger.formula.effort import Budget, Unknown
from ledger.formula.language.terms import BINDERS, walk
from ledger.formula.refute.objects.exact import ExactFrame
from ledger.formula.refute.objects.frames import JETS
from ledger.formula.refute.objects.parameters import Rationals
from ledger.formula.refute.objects.points import Layout, Point
from ledger.formula.refute.objects.recipes import Plan
from ledger.formula.refute.objects.truth import Truth

_LEAST = {"size": 1, "natural": 0}
_DRAWS = 60
_MOST_ROWS = 20  # of a matrix


class Layouts:
    """A layout's level is about the size of its largest integer."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.about_integers = [
            claim
            for claim in plan.finite
            if claim.free <= set(plan.integers)
            and claim.free
            and not any(part.shape.sizes or part.op == "random" for part in walk(claim))
        ]
        numbers = {part.ratio[0] // part.ratio[1] for part in walk(*self.about_integers) if part.op == "num"}
        self.landmarks = sorted(number for number in numbers if abs(number) <= 10**6)
        self.dimensions = [
            name
            for name in plan.integers
            if any(name in size.names for s in plan.symbols.values() for size in s.term.shape.sizes)
        ]
        has_matrices = any(len(node.shape.sizes) > 1 and node.shape.sort != "function" for node in plan.nodes)
        self.widest = _MOST_ROWS if has_matrices else 10**6
        self.free_variables = sum(symbol.kind.name == "random" for symbol in plan.symbols.values())
        jets = [node for node in plan.nodes if node.op in JETS]
        self.has_tables = (
            any(set(recipe.classes) and "regular" not in recipe.classes for recipe in plan.recipes.values())
            and not any(node.random for node in jets)
            and not any(part.op in JETS for part in walk(*plan.endless))
            and not plan.operations & (BINDERS - {"Sum", "Product", "ForAll"})
        )

    def draw(
        self, random: Random, level: int, budget: Budget, *, table: bool = False, cap: int = 0
    ) -> Layout:
        """`cap` limits the dimensions, so that only the other integers grow."""
        integers: dict[str, int] = {}
        for attempt in range(_DRAWS):
            top = random.choice(self.plan.integers or [""])
            for name in self.plan.integers:
                most = min(level, cap or level, self.widest) if name in self.dimensions else level
                integers[name] = self._integer(
                    random, name, most + attempt // 8, name == top or random.random() < 0.5, attempt
                )
            if self._fits(integers, random, budget):
                break
        apart = bool(self.plan.operations & {"independent"}) and random.random() < 0.8
        atoms = (
            min(level, 3 if apart else 6) + (random.random() < 0.5 and not apart)
            if self.free_variables
            else 1
        )
        return Layout(
            integers,
            atoms,
            apart,
            table and self.has_tables,
            min(level + 1, 40),
            rank=random.randint(0, level),
        )

    def below(self, layout: Layout) -> Iterator[Layout]:
        """The same with one thing smaller."""
        layout = layout._replace(solving=False)
        for name, value in layout.integers.items():
            least = _LEAST.get(self.plan.symbols[name].kind.name, 0)
            for smaller in dict.fromkeys((least, value // 2, value - 1)):
                if least <= smaller < value:
                    yield layout._replace(integers={**layout.integers, name: smaller}, table=False)
        if layout.atoms > 1:
            yield layout._replace(atoms=layout.atoms - 1)

    def _integer(self, random: Random, name: str, level: int, largest: bool, attempt: int) -> int:
        least = _LEAST.get(self.plan.symbols[name].kind.name, -level)
        value = level if largest and not attempt and least > 0 else random.randint(least, level)
        if largest and least == 0:
            value = random.randint(level - 1, level)
        if attempt > 3 and self.landmarks and random.random() < 0.5:
            value = random.choice(self.landmarks) + random.choice((1, 1, -1)) * random.randrange(level)
        return max(value, _LEAST.get(self.plan.symbols[name].kind.name, value))

    def _fits(self, integers: dict[str, int], random: Random, budget: Budget) -> bool:
        if not self.about_integers:
            return True
        root = Point(
            self.plan, Layout(integers), Rationals({}, random), ExactFrame, Budget(5000, budget)
        ).root
        try:
            return all(root.truth(claim) is Truth.TRUE for claim in self.about_integers)
        except Unknown:
            return False
