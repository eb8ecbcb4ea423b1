"""From what was written to what it means: a well-formed term, with every definition written out.

The result uses few operations. A function with a `means` and no enclosure of its own is replaced by it,
`x[i]` is a product with a unit vector, and `Probability`, `block`, `Subs`, `O` and chains are spelt out.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import prod
from typing import NamedTuple

from ledger.formula.language.faults import FormulaError, suggestion
from ledger.formula.language.parser import parse_expression
from ledger.formula.language.shapes import MAX_SIZE, make, size_of, sized
from ledger.formula.language.terms import (
    BINDERS,
    NUMBER,
    ONE,
    PROPOSITION,
    TRUE,
    ZERO,
    Node,
    Size,
    all_of,
    infinite,
    literal,
    negation,
    num,
    shaped,
    substitute,
    sym,
    walk,
    zero_of,
)
from ledger.formula.theory.functions import CONSTANTS, FUNCTIONS, VARIADIC
from ledger.formula.theory.operations import OPERATIONS, SIZED

MAX_TERMS = 200_000
RESERVED = frozenset({*CONSTANTS, "True", "False"})
_SPELT_OUT = {"E": "exp(1)", "GoldenRatio": "(1+sqrt(5))/2"}
_SPECIAL_FORMS = ("Expectation", "Probability", "Piecewise", "hyper", "block", "inv", "O", "Differential")
_FUNCTION_NAMES = frozenset(name for name, _ in FUNCTIONS)
_KINDS_HINT = (
    "Give each symbol a kind under `for`, such as real, positive, natural, [low, high] or vector(n)."
)


class Definition(NamedTuple):
    """An entry of `let`. Its body may use the definitions before it."""

    parameters: tuple[str, ...]
    body: Node
    position: int


class Scope(NamedTuple):
    """What names stand for at one place. A definition's body sees the bound variables around its use."""

    arguments: Mapping[str, Node] = {}
    bound: Mapping[str, Node] = {}
    definitions_before: int = 10**9


@cache
def written(text: str) -> Node:
    """The tree of a formula in one of the tables."""
    return parse_expression(text)


def build(text: str, /, **values: Node) -> Node:
    """A term from a formula of ours, as in `build("x**2 + 1", x=node)`."""
    reader = Reader(values, internal=True)
    reader.sizes = {name for value in values.values() for size in value.shape.sizes for name in size.names}
    return reader.term(written(text))


def open_term(text: str) -> Node:
    """A term from a formula of ours, in which every unknown name is a number."""
    names = {node.name for node in walk(written(text)) if node.op == "sym"} - RESERVED
    return build(text, **{name: sym(name) for name in names})


class Reader:
    """`sizes` names the symbols that may stand in a size. `internal` lifts that, and allows any operation."""

    def __init__(
        self,
        symbols: Mapping[str, Node],
        definitions: Mapping[str, Definition] | None = None,
        *,
        internal: bool = False,
    ) -> None:
        self.symbols, self.definitions, self.internal = symbols, definitions or {}, internal
        self.sizes: set[str] = set()
        self.families: dict[str, Callable[..., Node]] = {}  # a lemma's symbols that stand for any term
        self.laws: dict[str, frozenset[str]] = {}  # for each random variable, the symbols in its law
        self.used: set[str] = set()
        self._expanded: dict[object, Node] = {}
        self._terms = 0

    def proposition(self, node: Node) -> Node:
        claim = self.term(node)
        if claim.shape != PROPOSITION:
            raise FormulaError(
                f"This is a {claim.shape}, and states nothing. Use one of ==, !=, <=, <, >= and >."
            )
        return claim

    def term(self, node: Node, scope: Scope = Scope()) -> Node:  # noqa: B008
        meant = self._term(node, scope)
        if meant.op == "row":
            raise FormulaError("A transposed vector stands only beside `@`. Write dot(x, y) or outer(x, y).")
        return meant

    def size(self, node: Node, scope: Scope = Scope()) -> Size:  # noqa: B008
        size = size_of(self.term(node, scope))
        if size is None or not (self.internal or self.sizes.issuperset(size.names)):
            raise FormulaError(
                f"A size is a symbol of the kind `size`, a whole number up to {MAX_SIZE}, or a sum of those."
            )
        return size

    def _term(self, node: Node, scope: Scope) -> Node:
        op = node.op
        if op == "num":
            return num(*Fraction(*node.ratio).as_integer_ratio()) if node.name else node
        if op == "sym":
            return self._named(node.name, scope)
        self._terms += 1
        if self._terms > MAX_TERMS:
            raise FormulaError("The formula is too large once its definitions are written out. Split it.")
        if op == "call":
            return self._call(node.name, node.args, scope)
        if op == "chain":
            return all_of(*self.links(node, scope))
        if op in BINDERS:
            return self._binder(node, scope)
        if op == "@":
            return _matrix_product(*(self._term(arg, scope) for arg in node.args))
        if op in ("tuple", "list", "keyword"):
            raise FormulaError(
                "`=` is not part of a formula. Write `==`."
                if op == "keyword"
                else "A list or a pair does not belong here. Brackets that group are round, with no comma."
            )
        args = [self.term(arg, scope) for arg in node.args]
        match op:
            case "mul":
                return _product(args)
            case "pow":
                return _power(*args)
            case "index":
                return _entry(*args)
            case ".T":
                is_vector = args[0].shape.sort == "array" and len(args[0].shape.sizes) == 1
                return Node("row", (args[0],)) if is_vector else make("transpose", args[0])
            case "not":
                return negation(make(op, *args).args[0])
        return _folded(make(op, *args))

    def _named(self, name: str, scope: Scope) -> Node:
        found = scope.arguments.get(name) or scope.bound.get(name)
        if found:
            return found
        if name in self.symbols:
            self.used.add(name)
            return self.symbols[name]
        if name in self.definitions:
            return self._defined(name, (), scope)
        if name in RESERVED:
            return build(_SPELT_OUT[name]) if name in _SPELT_OUT else make(name)
        if name in _FUNCTION_NAMES and len(name) > 1:
            hint = f" If the function is meant, write {name}(x)."
        else:
            hint = suggestion(name, {*self.symbols, *self.definitions, *CONSTANTS})
        raise FormulaError(f"Undeclared symbol `{name[:40]}`.{hint} {_KINDS_HINT}")

    def _defined(self, name: str, args: tuple[Node, ...], scope: Scope) -> Node:
        parameters, body, position = self.definitions[name]
        if position >= scope.definitions_before:
            raise FormulaError(f"`{name[:40]}` is used before it is defined. Put it higher under `let`.")
        if len(args) != len(parameters):
            raise FormulaError(
                f"`{name[:40]}` takes {len(parameters)} argument(s): ({', '.join(parameters)})."
            )
        self.used.add(name)
        key = (name, args, *scope.bound.items())
        if key not in self._expanded:
            inner = Scope(dict(zip(parameters, args, strict=True)), scope.bound, position)
            self._expanded[key] = self._term(body, inner)
        return self._expanded[key]

    def links(self, chain: Node, scope: Scope = Scope()) -> list[Node]:  # noqa: B008
        """One proposition for each relation in a chain."""
        relations, sides = chain.name.split(), chain.args
        return [self._link(sides[i], relation, sides[i + 1], scope) for i, relation in enumerate(relations)]

    def _link(self, left_side: Node, relation: str, right_side: Node, scope: Scope) -> Node:
        terms = right_side.args if right_side.op == "add" else (right_side,)
        if (
            relation == "=="
            and terms[-1].op == "call"
            and terms[-1].name == "O"
            and not self._is_own("O", scope)
        ):
            return self._order_of_growth(left_side, terms[:-1], terms[-1].args, scope)
        left, right = self.term(left_side, scope), self.term(right_side, scope)
        if infinite(left) and infinite(right):
            raise FormulaError("Both sides are infinite. Put a sum, an integral or a limit on one side.")
        if left is ZERO and right.shape.sort == "array":
            left = zero_of(right.shape)
        if right is ZERO and left.shape.sort == "array":
            right = zero_of(left.shape)
        if relation in (">>", "<<"):
            if left.shape != right.shape or len(left.shape.sizes) != 2:
                raise FormulaError(
                    f"The shapes do not fit: `{relation}` is given a {left.shape} and a {right.shape}."
                    " It orders square matrices of one size."
                )
            left, right = (left, right) if relation == ">>" else (right, left)
            return make("psd", left if right.op == "zeros" else make("add", left, make("neg", right)))
        if relation == "!=" and left.shape != NUMBER:
            return negation(make("==", left, right))
        return make(relation, left, right)

    def _order_of_growth(
        self, left: Node, right: Sequence[Node], order: Sequence[Node], scope: Scope
    ) -> Node:
        clause = order[1].args if len(order) == 2 and order[1].op == "tuple" else ()
        if len(clause) != 2 or clause[0].op != "sym":
            raise FormulaError("`O` is not written in its form. Write f == g + O(h, (x, point)).")
        gap = Node("add", (left, *(Node("neg", (term,)) for term in right))) if right else left
        quotient = Node("mul", (gap, Node("inv", (order[0],))))
        return self._binder(Node("bounded", (quotient, clause[1]), clause[0].name), scope)

    def _binder(self, node: Node, scope: Scope) -> Node:
        op, name = node.op, node.name
        if name in RESERVED:
            raise FormulaError(f"`{name}` is a constant, so `{op}` cannot bind it. Use another name.")
        others = [self.term(arg, scope) for arg in node.args[1:]]
        shape = others[0].shape if op in ("Subs", "Gradient") else NUMBER
        # No typed name looks like this one, so it captures nothing.
        temporary, visible = name + " ", (self.symbols, scope.arguments, scope.bound)
        while any(temporary in value.free for values in visible for value in values.values()):
            temporary += " "
        variable = sym(temporary, shape)
        arguments = {key: value for key, value in scope.arguments.items() if key != name}
        body = self.term(
            node.args[0], Scope(arguments, {**scope.bound, name: variable}, scope.definitions_before)
        )
        self._check_may_vary(name, body, op)
        if op == "Subs":
            if infinite(others[0]) or others[0].random:
                raise FormulaError("`Subs` takes a finite value that is not random.")
            return substitute(body, {variable.name: others[0]})
        while name in body.free or name in self.sizes:
            name += "'"
        return make(op, substitute(body, {variable.name: sym(name, shape)}), *others, name=name)

    def _check_may_vary(self, name: str, body: Node, op: str) -> None:
        """A binder changes a symbol only where it is written, and not in the kind of another."""
        is_size = name in self.sizes and op not in ("Sum", "Product", "ForAll") and not self.internal
        for leaf in walk(body) if is_size or self.laws else ():
            in_law = leaf.op == "random" and name in self.laws.get(leaf.name, ())
            in_shape = is_size and not leaf.args and any(name in size.names for size in leaf.shape.sizes)
            if in_law or in_shape:
                raise FormulaError(
                    f"`{name[:40]}` is part of the kind of `{leaf.name[:40] or leaf.op}`, which"
                    f" `{'O' if op == 'bounded' else op}` does not change. Bind another name, or write the"
                    " dependence out, as in m + s*Z with Z: Normal(0, 1)."
                )

    def _is_own(self, name: str, scope: Scope) -> bool:
        """Whether the author has made this name a function."""
        value = scope.arguments.get(name) or self.symbols.get(name)
        defined = name in self.definitions and bool(self.definitions[name].parameters)
        return value.shape.sort == "function" if value else defined

    def _call(self, name: str, given: tuple[Node, ...], scope: Scope) -> Node:
        own = self._is_own(name, scope)
        if not own and name in SIZED:
            return self._sized(name, given, scope)
        if not own and name in ("Piecewise", "hyper", "block"):
            return {"Piecewise": self._cases, "hyper": self._hyper, "block": self._block}[name](given, scope)
        known = name in OPERATIONS and (self.internal or not OPERATIONS[name].internal)
        if not (own or known or name in _FUNCTION_NAMES or name in _SPECIAL_FORMS or name in self.families):
            public = (name for name, row in OPERATIONS.items() if not row.internal)
            names = {*_FUNCTION_NAMES, *_SPECIAL_FORMS, *BINDERS, *SIZED, *public, *self.definitions}
            raise FormulaError(
                f"Unknown function `{name[:40]}`.{suggestion('E(' if name == 'E' else name, names)}"
                " The functions are listed in docs/formulas.md; a product is written with `*`."
            )
        if name == "O" and not own:
            raise FormulaError("`O` is the last term of an equation. Write f == g + O(h, (x, point)).")
        args = tuple(self.term(arg, scope) for arg in given)
        if name in self.families:
            return self.families[name](*args)
        if not own:
            if name == "Differential" and len(args) > 1:
                self._check_may_vary(args[1].name, args[0], name)
            return _built_in(name, args)
        if name in scope.arguments or name in self.symbols:
            return make("apply", self._named(name, scope), *args)
        return self._defined(name, args, scope)

    def _sized(self, name: str, given: tuple[Node, ...], scope: Scope) -> Node:
        if len(given) not in {"zeros": (1, 2), "ones": (1, 2), "eye": (1,)}.get(name, (2,)):
            raise FormulaError(f"`{name}` does not take {len(given)} argument(s). Write {SIZED[name][0]}.")
        first = self.size(given[0], scope)
        if name == "basis":
            return sized(name, shaped(first), self.term(given[1], scope))
        last = self.size(given[-1], scope)
        if name in ("first_part", "last_part"):
            return sized(name, shaped(first.plus(last), first if name == "first_part" else last))
        return sized(name, shaped(first, last) if name == "eye" or len(given) == 2 else shaped(first))

    def _cases(self, given: tuple[Node, ...], scope: Scope) -> Node:
        if not given or any(case.op != "tuple" or len(case.args) != 2 for case in given):
            raise FormulaError(
                "`Piecewise` is not written in its form. Write Piecewise((a, x > 0), (b, True))."
            )
        cases = [(self.term(case.args[0], scope), self.term(case.args[1], scope)) for case in given]
        otherwise = sized("undefined", cases[0][0].shape)
        for value, condition in reversed(cases):
            otherwise = value if condition is TRUE else make("piecewise", condition, value, otherwise)
        return otherwise

    def _hyper(self, given: tuple[Node, ...], scope: Scope) -> Node:
        if len(given) != 3:
            raise FormulaError("`hyper` is not written in its form. Write hyper((a1, a2), (b1,), z).")
        upper, lower = (group.args if group.op in ("tuple", "list") else (group,) for group in given[:2])
        return make(
            "hyper", *(self.term(arg, scope) for arg in (*upper, *lower, given[2])), name=str(len(upper))
        )

    def _block(self, given: tuple[Node, ...], scope: Scope) -> Node:
        rows = given[0].args if len(given) == 1 and given[0].op == "list" else ()
        if not rows or any(
            row.op != "list" or len(row.args) != len(rows[0].args) or not row.args for row in rows
        ):
            raise FormulaError("`block` is not written in its form. Write block([[A, B], [C, D]]).")
        return reduce(
            _stacked, (reduce(_beside, (self.term(arg, scope) for arg in row.args)) for row in rows)
        )


def _built_in(name: str, args: tuple[Node, ...]) -> Node:
    if name in VARIADIC and len(args) > 2:
        return reduce(lambda left, right: _built_in(name, (left, right)), args)
    if name == "Differential":
        return _differential(args)
    if name in ("Expectation", "Probability", "inv"):
        if len(args) != 1:
            raise FormulaError(f"`{name}` takes one argument.")
        if name == "inv":
            return make("inv" if args[0].shape == NUMBER else "inverse", *args)
        return make("mean", make("piecewise", args[0], ONE, ZERO) if name == "Probability" else args[0])
    row = OPERATIONS.get(name) or FUNCTIONS.get((name, len(args)))
    if row is None or len(row.parameters) != len(args):
        rows = [row] if row else [row for (known, _), row in FUNCTIONS.items() if known == name]
        usage = " or ".join(row.signature for row in rows)
        raise FormulaError(f"`{name}` does not take {len(args)} argument(s). Write {usage}.")
    node = make(name, *args)
    if row.means and not getattr(row, "primitive", False):
        return build(row.means, **dict(zip(row.parameters, args, strict=True)))
    return node


def _differential(args: tuple[Node, ...]) -> Node:
    """Differential(e, x, u, v) is the derivative of e at x + s*u + t*v in s and in t, where both are 0."""
    if not 3 <= len(args) <= 10 or args[1].op != "sym" or any(u.shape != args[1].shape for u in args[2:]):
        raise FormulaError(
            "`Differential` is not written in its form. Write Differential(e, x, u), where x is a symbol and"
            " the direction u has its shape. Up to 8 directions give the higher derivatives."
        )
    body, point, *directions = args
    taken = {name for part in walk(*args) for size in part.shape.sizes for name in size.names}
    taken |= {part.name for part in walk(*args)}
    names = [name for i in range(len(taken) + len(directions)) if (name := f"t{i + 1}") not in taken]
    steps = [_product([sym(name), u]) for name, u in zip(names, directions, strict=False)]
    body = substitute(body, {point.name: make("add", point, *steps)})
    for name in names[: len(steps)]:
        body = make("Derivative", body, ZERO, name=name)
    return body


def _folded(node: Node) -> Node:
    """Arithmetic on a few literals, so that 1/2 is one number."""
    if node.free or not 0 < len(node.args) <= 8 or any(arg.op != "num" for arg in node.args):
        return node
    values = [Fraction(*arg.ratio) if arg.ratio[1] != 1 else arg.ratio[0] for arg in node.args]
    bits = sum(part.bit_length() for arg in node.args for part in arg.ratio)
    if bits > 100_000 or (node.op == "inv" and not values[0]):
        return node
    if node.op == "inv":
        return num(*Fraction(1, values[0]).as_integer_ratio())
    value = sum(values) if node.op == "add" else prod(values) if node.op == "mul" else -values[0]
    return num(*value.as_integer_ratio())


def _product(factors: list[Node]) -> Node:
    numbers = [factor for factor in factors if factor.shape == NUMBER]
    others = [factor for factor in factors if factor.shape != NUMBER]
    if len(others) > 1:
        raise FormulaError(
            f"The shapes do not fit: `*` is given a {others[0].shape} and a {others[1].shape}."
            " Write `@`, dot(x, y), outer(x, y) or hadamard(x, y)."
        )
    factor = _folded(make("mul", *numbers)) if len(numbers) > 1 else numbers[0]
    return make("scale", factor, others[0]) if others else factor


def _power(base: Node, exponent: Node) -> Node:
    if base.shape == NUMBER:
        return (
            make("exp", exponent) if base.op == "exp" and base.args == (ONE,) else make("pow", base, exponent)
        )
    power, count = make("matrix_power", base, exponent), literal(exponent)
    if count is None or not 1 <= abs(count) <= 64:
        return power
    factor = base if count > 0 else make("inverse", base)
    return reduce(lambda left, right: make("matmul", left, right), [factor] * abs(count))


def _matrix_product(left: Node, right: Node) -> Node:
    """As in NumPy, except that a transposed vector is a row."""
    row = left.op == "row"
    left = left.args[0] if row else left
    is_vector = left.shape.sort == "array" and len(left.shape.sizes) == 1
    if right.op == "row":
        if row or not is_vector:
            raise FormulaError(f"The shapes do not fit: `@` is given a {left.shape} and a transposed vector.")
        return make("outer", left, right.args[0])
    if not is_vector or right.shape.sort != "array" or left.shape.sizes[0] != right.shape.sizes[0]:
        return make("matmul", left, right)
    if len(right.shape.sizes) == 1:
        return make("dot", left, right)
    column = make("matmul", make("transpose", right), left)
    return Node("row", (column,)) if row else column


def _entry(whole: Node, *indices: Node) -> Node:
    if whole.shape.sort == "sequence":
        return make("term", whole, *indices)
    if whole.shape.sort != "array" or len(indices) != len(whole.shape.sizes):
        raise FormulaError(
            f"A {whole.shape} does not take {len(indices)} index(es). Write x[i] for a vector or a sequence"
            " and A[i, j] for a matrix. Brackets that group are round."
        )
    units = [
        sized("basis", shaped(size), index) for size, index in zip(whole.shape.sizes, indices, strict=True)
    ]
    for size, index in zip(whole.shape.sizes, map(literal, indices), strict=True):
        if index is not None and (index < 1 or (not size.names and index > size.extra)):
            raise FormulaError(f"A {whole.shape} has no entry {index}. Indices count from 1.")
    return make("dot", units[0], whole if len(units) == 1 else make("matmul", whole, units[1]))


def _stacked(top: Node, bottom: Node) -> Node:
    if (
        any(part.shape.sort != "array" for part in (top, bottom))
        or top.shape.sizes[1:] != bottom.shape.sizes[1:]
    ):
        raise FormulaError(f"The shapes do not fit: `block` puts a {top.shape} over a {bottom.shape}.")
    upper, lower = top.shape.sizes[0], bottom.shape.sizes[0]
    whole = upper.plus(lower)
    first, last = sized("first_part", shaped(whole, upper)), sized("last_part", shaped(whole, lower))
    return make("add", make("matmul", first, top), make("matmul", last, bottom))


def _beside(left: Node, right: Node) -> Node:
    if (
        any(len(part.shape.sizes) != 2 for part in (left, right))
        or left.shape.sizes[0] != right.shape.sizes[0]
    ):
        raise FormulaError(f"The shapes do not fit: `block` puts a {left.shape} beside a {right.shape}.")
    return make("transpose", _stacked(make("transpose", left), make("transpose", right)))
