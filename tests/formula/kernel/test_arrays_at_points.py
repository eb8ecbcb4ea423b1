"""The normal forms of arrays, sums and means, beside NumPy's exact arithmetic on small integers."""

from fractions import Fraction
from functools import reduce

import numpy as np

from ledger.formula.effort import Budget
from ledger.formula.kernel.context import Context

SYMBOLS = (
    "n m: size; x y: vector(n); A: matrix(n, n); S: symmetric(n); u: sequence(vector(n));"
    " B: sequence(matrix(n, n)); P: random(vector(n)); Q: random(matrix(n, n)); X: random"
)
# Each form is of a number (c), a vector (v) or a matrix (M). K is an index.
LEAVES = {
    "c": ["2", "m", "K", "X"],
    "v": ["x", "y", "u[K]", "P", "ones(n)"],
    "M": ["A", "S", "B[K]", "Q", "eye(n)"],
}
FORMS = {
    "c": ["dot(v, v)", "dot(v, v)", "dot(M, M)", "trace(M)", "c*c"],
    "v": ["M @ v", "M @ v", "c*v", "hadamard(v, v)"],
    "M": ["M @ M", "M.T", "outer(v, v)", "c*M", "diag(v)"],
}
OPERATIONS = {
    "add": lambda *parts: reduce(np.add, parts),
    "mul": lambda *parts: reduce(np.multiply, parts),
    "neg": np.negative,
    "pow": lambda base, count: base ** int(count),
    "scale": np.multiply,
    "hadamard": np.multiply,
    "matmul": np.dot,
    "transpose": np.transpose,
    "outer": np.outer,
    "diag": np.diag,
    "trace": np.trace,
    "dot": lambda a, b: np.sum(a * b),
    "term": lambda terms, index: terms[int(index)],
}


def expression(generator, sort, depth, indices=("1",)):
    if depth == 0:
        return generator.pick(LEAVES[sort]).replace("K", generator.pick([*indices, indices[-1]]))
    index, how = "ijkl"[depth - 1], generator.random.random()
    if how < 0.25:
        return f"Sum({expression(generator, sort, depth - 1, (*indices, index))}, ({index}, 1, m))"
    form = "Expectation(?)" if how < 0.4 else "? - ?" if how < 0.55 else generator.pick(FORMS[sort])
    name, bracket, rest = form.rpartition("(")
    parts = (
        f"({expression(generator, sort if mark == '?' else mark, depth - 1, indices)})"
        if mark in "?cvM"
        else mark
        for mark in rest
    )
    return name + bracket + "".join(parts)


def value(node, point):
    op, args = node.op, node.args
    if op in ("sym", "random"):
        return point[node.name]
    if op == "num":
        return Fraction(*node.ratio)
    if op in ("eye", "ones", "zeros"):
        return getattr(np, op)(2 if op == "eye" else [2] * len(node.shape.sizes), dtype=object)
    if op == "mean":
        return sum(value(args[0], point | outcome) for outcome in point["outcomes"]) * Fraction(1, 2)
    if op == "Sum":
        return sum(value(args[0], point | {node.name: k}) for k in range(1, int(value(args[2], point)) + 1))
    return OPERATIONS[op](*(value(arg, point) for arg in args))


def test_a_normal_form_has_the_value_of_its_term(case, generator):
    def drawn(*shape):
        return np.array([generator.random.randint(-9, 9) for _ in range(np.prod(shape))], object).reshape(
            shape
        )

    half = drawn(2, 2)
    point = {"n": 2, "m": 2, "x": drawn(2), "y": drawn(2), "A": drawn(2, 2), "S": half + half.T}
    point |= {"u": drawn(3, 2), "B": drawn(3, 2, 2)}
    point["outcomes"] = [{"P": drawn(2), "Q": drawn(2, 2), "X": x} for x in (-3, 5)]
    setting = case(f"{SYMBOLS} | | m == m")
    for _ in generator.rounds(250):
        text = f"Expectation({expression(generator, generator.pick('cvM'), 3)})"
        term = setting.term(text)
        form = Context(setting.statement, Budget(10**6)).normal.term(term)
        assert np.array_equal(value(form, point), value(term, point)), text
