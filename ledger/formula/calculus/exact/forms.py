"""From a core expression to its canonical form."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from math import factorial

from flint import fmpq

from ledger.formula.calculus.evaluate import Evaluator
from ledger.formula.calculus.exact.algebraic import is_algebraic_zero
from ledger.formula.calculus.exact.powers import NoConjugate, Powers
from ledger.formula.calculus.exact.ring import MAX_DENSE_DEGREE, Polynomial, Ratio, Ring, divides
from ledger.formula.calculus.exact.signs import STRICT, Signs
from ledger.formula.calculus.rewrite import ENTIRE, OPAQUE, cut_of, instance, is_entire, row_of
from ledger.formula.effort import Budget, Undefined, Unknown
from ledger.formula.language.terms import BINDERS, Domain, Node, call, num, walk
from ledger.formula.theory import arithmetic as ar

MAX_STEPS = 200  # of a recurrence
_REMOVABLE = frozenset({"sinc", "acot", "acoth"})
_WITH_POLES = frozenset({"gamma", "beta", "harmonic", "rf", "binomial"})  # their forms have new denominators


class Canonical:
    """One pass over expressions on a domain.

    With `circular`, trigonometric functions become complex exponentials, which suits identities; without it
    they stay real atoms, which suits signs.
    """

    def __init__(
        self,
        ring: Ring,
        domains: Mapping[str, Domain],
        hints: dict[Node, int],
        circular: bool,
        closed_form: Callable[[Node, "Canonical"], Ratio],
    ) -> None:
        self.closed_form = closed_form  # of a sum, product, integral or limit
        self.ring, self.domains, self.circular = ring, dict(domains), circular
        self.signs = Signs(ring, self.domains, self.aside)
        self.powers = Powers(ring, self.signs, hints)
        self.done_as_written: dict[Node, Ratio] = {}
        self.done = self.done_as_written
        self.done_in_doubt: dict[Node, Ratio] = {}
        self.done_in_slope: dict[Node, Ratio] = {}
        self.doubts: list[Polynomial] = []  # we divided by these, and the formula as written did not
        self.divisors: list[tuple[Node, Polynomial]] = []
        self.partial: dict[Node, list[Ratio]] = {}  # operations that may lack a value, with their arguments

    @contextmanager
    def doubting(self, *, slope: bool = False) -> Iterator[None]:
        """Inside, an expression may be undefined where the formula is defined.

        In a `slope`, a factor of zero does not excuse that: the chain rule fails where a part has no value.
        """
        before = self.done
        self.done = self.done_in_slope if slope or before is self.done_in_slope else self.done_in_doubt
        try:
            yield
        except Undefined as cause:
            raise Unknown(str(cause)) from None
        finally:
            self.done = before

    def aside(self, node: Node) -> Ratio:
        """A form that is no part of the formula, and so says nothing of where that is defined."""
        if node in self.ring.atoms:
            return self.ring.atoms[node].value
        with self.doubting():
            return self.of(node)

    def forget(self, doubts: int) -> None:
        """Drop the later doubts, and the forms that rest on them."""
        if len(self.doubts) > doubts:
            del self.doubts[doubts:]
            self.done_as_written.clear()
            self.done_in_doubt.clear()
            self.done_in_slope.clear()

    def divides_by(self, node: Node, divisor: Polynomial) -> None:
        if self.done is not self.done_as_written:
            self.doubts.append(divisor)
        else:
            self.divisors.append((node, divisor))

    def is_trusted(self) -> bool:
        """Whether each doubtful divisor is not zero wherever the formula is defined."""
        if not self.doubts:
            return True
        written = [
            polynomial
            for node, polynomial in self.divisors
            if not any(
                part.op in BINDERS or part.op in _REMOVABLE or part.op == "given" for part in walk(node)
            )
        ]
        for doubt in self.doubts:  # the list may grow
            if not doubt:
                return False
            for factor, _ in self.ring.factors(doubt)[1]:
                if not (
                    any(divides(factor, divisor) for divisor in written) or self.signs.is_nonzero(factor)
                ):
                    return False
        return True

    def undoubted(self) -> list[Node]:
        """Expressions that are defined just where the doubtful divisors are not zero."""
        return [call("inv", self.ring.tree(doubt)) for doubt in self.doubts]

    def of(self, node: Node) -> Ratio:
        if node.op == "num":
            return self.ring.constant(fmpq(*node.ratio))
        found = self.done.get(node)
        if found is None:
            found = self.done[node] = self._convert(node)
        return found

    def _convert(self, node: Node) -> Ratio:
        op, ring, powers = node.op, self.ring, self.powers
        ring.budget.spend(3)
        if op == "sym":
            atom = ring.atom(node, "symbol")
            atom.integer = self.domains[node.name].kind == "integer"
            return atom.value
        if op in BINDERS:
            self.partial[node] = []
            return self._binder(node)
        if op == "provided":
            self.partial[node] = []
            return self.of(node.args[0])
        if op in ("piecewise", "undefined"):
            raise Unknown("a Piecewise has no canonical form")
        if op == "bracket":
            return ring.atom(node, "function").value
        if op == "algebraic":
            root, (*lower, lead) = ring.atom(node, "function"), (arg.ratio[0] for arg in node.args)
            if not root.order:
                terms = (root.value**k * fmpq(-c, lead) for k, c in enumerate(lower))
                ring.relate(root, len(lower), sum(terms, ring.constant(0)))
            return root.value
        if op == "given":
            self.of(node.args[1])
            with self.doubting(slope=True):
                return self.of(node.args[0])
        args = [self.of(arg) for arg in node.args]
        if args and op not in ENTIRE:
            self.partial[node] = args
        match op:
            case "add":
                while len(args) > 2:  # in pairs, so that a long sum is not copied once a term
                    args = [sum(args[i + 1 : i + 2], args[i]) for i in range(0, len(args), 2)]
                return sum(args[1:], args[0])
            case "mul":
                product = args[0]
                for factor in args[1:]:
                    product *= factor
                return product
            case "neg":
                return -args[0]
            case "inv":
                self.divides_by(node, args[0].num)
                return args[0].inverse()
            case "pow":
                exponent = args[1].rational()
                if exponent is not None and exponent < 0:
                    self.divides_by(node, args[0].num)
                elif (
                    exponent is None
                    and self.done is not self.done_as_written
                    and not self.signs.positive(args[1])
                ):
                    self.doubts.append(args[0].num)
                return powers.power(*args)
            case "I":
                return powers.imaginary()
            case "exp":
                return powers.exp(args[0])
            case "log":
                self.divides_by(node, args[0].num)
                return powers.log(args[0])
            case "Abs":
                return powers.absolute(args[0])
            case "Max":
                return (args[0] + args[1] + powers.absolute(args[0] - args[1])) * fmpq(1, 2)
            case "oo" | "unproven" | "either":
                raise Unknown("a part has no canonical form")
        value = self._exact_value(node, args) or self._special(node, args) or self._tabled(node, args)
        if op in _WITH_POLES:
            self.divides_by(node, value.den)
        if self._is_new_in_slope(node):
            self._doubt_branch_point(node, args)
        return value

    def _is_new_in_slope(self, node: Node) -> bool:
        return self.done is self.done_in_slope and node not in self.done_as_written

    def _binder(self, node: Node) -> Ratio:
        value = self.closed_form(node, self)
        if self._is_new_in_slope(node) and node in self.ring.atoms:
            unknown = any(part.op in OPAQUE for part in walk(node))
            if not (unknown or is_entire(node.args[0], tuple(node.free))):
                raise Unknown("a term of a derivative may have no value")
        return value

    def _doubt_branch_point(self, node: Node, args: list[Ratio]) -> None:
        """A function may be finite where its cut starts, and its derivative not."""
        row, found = row_of(node), cut_of(node)
        polynomial = row and row.finite and args[0].integer() in range(MAX_STEPS)
        if not found or polynomial or (row and (not row.cut or (row.entire and args[0].is_integer()))):
            return
        self.doubts.append(self.of(found[1]).num)

    def _exact_value(self, node: Node, args: list[Ratio]) -> Ratio | None:
        if args and not any(atom.node.free for arg in args for atom in arg.atoms()):
            evaluator = Evaluator(Budget(5_000, self.ring.budget))
            with suppress(Unknown):
                value = ar.rational(evaluator.value(node.with_args(tuple(arg.tree() for arg in args)), {}))
                return None if value is None else self.ring.constant(value)
        return None

    def _special(self, node: Node, args: list[Ratio]) -> Ratio | None:
        match node.op:
            case "re":
                with suppress(NoConjugate):
                    return (args[0] + self.powers.conjugate(args[0])) * fmpq(1, 2)
            case "sign" if self.signs.is_real(args[0]):
                return self._sign(args[0])
            case "sin" | "cos" if self.circular:  # the table's meaning, by a shorter route
                wave, half = self.powers.exp(self.powers.imaginary() * args[0]), fmpq(1, 2)
                if node.op == "cos":
                    return (wave + wave.inverse()) * half
                return (wave.inverse() - wave) * self.powers.imaginary() * half
            case "zeta" if len(args) == 1 and (even := args[0].integer() or 0) in range(2, MAX_STEPS, 2):
                weight: fmpq = abs(fmpq.bernoulli(even)) / (2 * factorial(even))
                return (self.powers.pi() * 2) ** even * weight
            case "floor":
                return self._floor(args[0])
            case "gamma":
                return self._reciprocal_gamma(args[0]).inverse()
            case "beta":
                a, b, both = map(self._reciprocal_gamma, (*args, args[0] + args[1]))
                return both / (a * b)
            case "harmonic":
                top, steps = self._shifted("harmonic", args[0])
                return sum((-(step + 1).inverse() for step in steps), self._atom(node, [top]))
            case "rf":
                return self._rising(*args)
            case "binomial":
                top, bottom = args
                count = bottom.integer()
                if count is not None and count <= MAX_STEPS:
                    product = self._rising(top - count + 1, bottom) if count >= 0 else None
                    return product * fmpq(1, factorial(count)) if product else self.ring.constant(0)
                if self.signs.positive(top + 1) == STRICT:
                    parts = [self._reciprocal_gamma(part + 1) for part in (top, bottom, top - bottom)]
                    return parts[1] * parts[2] / parts[0]
            case "gcd" | "lcm":
                return self._atom(node, sorted(args, key=lambda arg: (str(arg.num), str(arg.den))))
        return None

    def _tabled(self, node: Node, args: list[Ratio]) -> Ratio:
        row = row_of(node)
        if row is None:
            return self._atom(node, args)
        if row.finite and args[0].integer() in range(MAX_STEPS):
            return self.of(instance(row.finite, node))
        if node.op in _REMOVABLE:
            with self.doubting():
                return self.of(instance(row.near, node))
        if row.means and (self.circular or "I" not in row.means or not self.signs.is_real(args[0])):
            return self.of(instance(row.means, node))
        if node.op in ("sin", "cos"):
            return self._real_circular(node.op, args[0])
        if (
            row.mirror
            and args[0].num
            and args[0].num.leading_coefficient() < 0
            and (not row.cut or self.signs.is_real(args[0]))
        ):
            return self.of(instance(row.mirror, node))
        return self._atom(node, args)

    def _atom(self, node: Node, args: list[Ratio]) -> Ratio:
        atom = self.ring.atom(node.with_args(tuple(arg.tree() for arg in args)), "function", *args)
        atom.integer = node.op in ("gcd", "lcm") or (node.op == "floor" and self.signs.is_real(args[0]))
        return atom.value

    def _real_circular(self, op: str, angle: Ratio) -> Ratio:
        quarters = (angle / self.powers.pi() * 2).integer()
        if quarters is not None:
            return self.ring.constant((0, 1, 0, -1)[(quarters + (op == "cos")) % 4])
        side = 1 if angle.num.leading_coefficient() > 0 else -1
        angle *= side
        sine = self.ring.atom(call("sin", angle.tree()), "function", angle).value
        if op == "sin":
            return sine * side
        cosine = self.ring.atom(call("cos", angle.tree()), "function", angle)
        self.ring.relate(cosine, 2, -(sine * sine) + 1)
        return cosine.value

    def _sign(self, value: Ratio) -> Ratio:
        content, factors = self.ring.factors(value.num * value.den)
        result = self.ring.constant((content > 0) - (content < 0))
        for factor, count in factors:
            sign, inner = self.signs.sign(factor), self.ring.whole(factor)
            if abs(sign) == STRICT:
                result *= (sign // STRICT) ** count
            else:
                atom = self.ring.atom(call("sign", inner.tree()), "sign", inner)
                self.ring.relate(atom, 3, atom.value)
                result *= atom.value**count
        return result

    def _floor(self, value: Ratio) -> Ratio:
        whole = self.ring.constant(0)
        for coefficient, monomial in value.terms():
            if monomial.is_integer():
                whole += monomial * fmpq(coefficient.floor())
        rest, node = value - whole, call("floor", num(0))
        return whole + (self._exact_value(node, [rest]) or self._atom(node, [rest]))

    def _shifted(self, family: str, value: Ratio) -> tuple[Ratio, list[Ratio]]:
        """The highest of the arguments that differ from this one by integers, and the steps up to it."""
        constant = next((c for c, monomial in value.terms() if monomial.rational() == 1), fmpq(0))
        shift = int(constant.floor())
        key = Node("shift", ((value - shift).tree(),), family)  # no expression, so no key of a power
        count = self.powers.hint(key, max(self.powers.hints.get(key, shift), shift)) - shift
        count = count if count <= MAX_STEPS else 0
        return value + count, [value + step for step in range(count)]

    def _reciprocal_gamma(self, value: Ratio) -> Ratio:
        """1/gamma is entire, so its recurrence has no exceptions."""
        twice = (value * 2).integer()
        if twice is not None and abs(twice) <= MAX_STEPS:
            if twice % 2 == 0:
                return self.ring.constant(fmpq(1, factorial(twice // 2 - 1)) if twice > 0 else 0)
            root = self.powers.power(self.powers.pi(), self.ring.constant(fmpq(-1, 2)))
            return root * fmpq(1 / ar.rising(fmpq(1, 2), fmpq(twice // 2)))
        top, steps = self._shifted("gamma", value)
        result = self.ring.atom(call("inv", call("gamma", top.tree())), "rgamma", top).value
        for step in steps:
            result *= step
        return result

    def _rising(self, value: Ratio, steps: Ratio) -> Ratio | None:
        count = steps.integer()
        if count is not None and 0 <= count <= MAX_STEPS:
            product = self.ring.constant(1)
            for step in range(count):
                product *= value + step
            return product
        if self.signs.positive(value) == STRICT:
            return self._reciprocal_gamma(value) / self._reciprocal_gamma(value + steps)
        return None

    def is_zero(self, polynomial: Polynomial) -> bool:
        """Whether it provably vanishes, case by case over the signs of what stands in Abs and sign."""
        if polynomial.is_constant() or polynomial.total_degree() > MAX_DENSE_DEGREE:
            return not polynomial
        ring = self.ring
        atoms = ring.atoms_of(polynomial)
        kink = next((atom for atom in atoms if atom.kind in ("abs", "sign")), None)
        if kink is None:
            varying = next((atom for atom in atoms if atom.node.free), None)
            if varying is None:
                return is_algebraic_zero(ring.tree(polynomial), ring.budget) or self._by_coefficients(
                    polynomial
                )
            return (
                len(polynomial) > 1
                and any(not atom.node.free for atom in atoms)
                and all(map(self.is_zero, ring.coefficients(polynomial, varying)))
            )
        inner = kink.args[0]
        twins = [atom for atom in atoms if atom.kind in ("abs", "sign") and atom.args[0].num == inner.num]
        for side in (1, -1, 0) if any(atom.kind == "sign" for atom in twins) else (1, -1):
            case = polynomial
            for atom in twins:
                case = ring.substitute(
                    case, atom, inner * side if atom.kind == "abs" else ring.constant(side)
                ).num
            if side == 0:
                case %= inner.num
            elif self.signs.level(-side * inner.num) and len(twins) == 1 and kink.kind == "sign":
                continue
            if any(atom in twins for atom in ring.atoms_of(case)) or not self.is_zero(case):
                return False
        return True

    def _by_coefficients(self, polynomial: Polynomial) -> bool:
        """A constant is zero if it is a polynomial, with zero coefficients, in a transcendental atom."""
        atom = next((atom for atom in self.ring.atoms_of(polynomial) if not atom.order), None)
        return atom is not None and all(map(self.is_zero, self.ring.coefficients(polynomial, atom)))
