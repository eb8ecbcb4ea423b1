"""Bounds on an edge that are verified in rational arithmetic.

For the left edge, with D_j = (B + τ_j)⁻¹ τ_j:

- if B ≻ 0, every B + τ_j ≻ 0 and K(B) ≻ z I, then z ≤ E_left;
- if W ≻ 0 and α Σ w_j D_j W D_jᵀ ≺ W, then E_left ≤ Σ w_j tr(W (I − D_j)ᵀ T_j (I − D_j))/tr W.

The right edge is minus the left edge of the negated blocks. Floats only propose B and W.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._ends import Side, dual_matrix, edge, inward
from learning_dynamics.wishart._law import BlockLaw

MAX_ATOMS, MAX_BLOCK_SIZE, MAX_DIGITS = 100, 6, 100


def _rational(value: Any) -> fmpq:
    return fmpq(*Fraction(value.item() if isinstance(value, np.generic) else value).as_integer_ratio())


def _trace(matrix: fmpq_mat) -> fmpq:
    return sum((matrix[i, i] for i in range(matrix.nrows())), fmpq(0))


def _identity(p: int) -> fmpq_mat:
    return fmpq_mat(np.eye(p, dtype=int).tolist())


def _positive_definite(matrix: fmpq_mat) -> bool:
    """Symmetric, with positive leading minors."""
    rows = matrix.tolist()
    minors = (fmpq_mat([row[:size] for row in rows[:size]]).det() for size in range(1, len(rows) + 1))
    return matrix == matrix.transpose() and all(minor > 0 for minor in minors)


@dataclass(frozen=True)
class RationalLaw:
    atoms: tuple[fmpq_mat, ...]
    weights: tuple[fmpq, ...]
    alpha: fmpq

    def expect(self, blocks: Iterable[fmpq_mat]) -> fmpq_mat:
        first, *rest = (block * weight for block, weight in zip(blocks, self.weights, strict=True))
        return sum(rest, first)

    def linearize(self, b: fmpq_mat, w: fmpq_mat) -> tuple[list[fmpq_mat], fmpq_mat, fmpq_mat]:
        """Each D, K(B), and the dual's slack W − α E[D W Dᵀ]."""
        ds = [(b * self.alpha + atom).solve(atom) for atom in self.atoms]
        slack = w - self.expect(d * w * d.transpose() for d in ds) * self.alpha
        return ds, b * self.expect(ds) * self.alpha - b, slack


@dataclass(frozen=True)
class Certificate:
    """`low` ≤ edge ≤ `high`, with the matrices B and W that prove it."""

    side: Side
    low: Fraction
    high: Fraction
    law: RationalLaw = field(repr=False)  # negated for the right edge
    b: fmpq_mat = field(repr=False)
    w: fmpq_mat = field(repr=False)

    def verify(self) -> bool:
        """Whether both bounds follow from B and W. No float and no solver takes part."""
        law, b, w, identity = self.law, self.b, self.w, _identity(self.b.nrows())
        low, high = map(_rational, (self.low, self.high) if self.side == "left" else (-self.high, -self.low))
        if not all(map(_positive_definite, [b, w, *(b * law.alpha + atom for atom in law.atoms)])):
            return False
        ds, value, slack = law.linearize(b, w)
        dual = law.expect(
            (identity - d).transpose() * atom * (identity - d) for d, atom in zip(ds, law.atoms, strict=True)
        )
        primal_holds = _positive_definite(value - identity * low)
        return primal_holds and _positive_definite(slack) and _trace(w * dual) <= high * _trace(w)


def _refine(
    law: RationalLaw, b: Numbers, w: Numbers, z: float, slack: fmpq
) -> tuple[fmpq_mat, fmpq_mat, fmpq]:
    """Solve K(B) = z I, W − α E[D W Dᵀ] = slack · I and tr W = 1: exact residuals, float corrections."""
    p, unit = len(b), _rational(np.trace(b))
    pairs = [(i, j) for i in range(p) for j in range(i, p)]
    position = [[pairs.index((min(i, j), max(i, j))) for j in range(p)] for i in range(p)]

    def unpack(x: Sequence[fmpq]) -> tuple[fmpq_mat, fmpq_mat, fmpq]:
        b, w = (fmpq_mat([[x[first + k] for k in row] for row in position]) for first in (0, len(pairs)))
        return b * unit, w, x[-1] * unit

    def residual(x: Sequence[fmpq]) -> Numbers:
        b, w, z = unpack(x)
        _, value, found = law.linearize(b, w)
        errors = (value - _identity(p) * z) / unit, found - _identity(p) * slack
        return np.array([*(error[pair] for error in errors for pair in pairs), _trace(w) - 1], dtype=object)

    x = [_rational(entry) for m in (b / float(unit), w) for entry in m[np.triu_indices(p)]]
    x.append(_rational(z / float(unit)))
    error, h = residual(x), fmpq(1, 2**60)
    columns = [(residual([*x[:k], x[k] + h, *x[k + 1 :]]) - error) / h for k in range(len(x))]
    jacobian = np.array(columns, dtype=float).T
    for _ in range(MAX_DIGITS):
        if np.abs(error.astype(float)).max() < float(slack) / (100 * p):
            break
        step = np.linalg.solve(jacobian, error.astype(float))
        x = [entry - _rational(change) for entry, change in zip(x, step, strict=True)]
        error = residual(x)
    return unpack(x)


def certify_edge(
    atoms: Any, side: Side, *, alpha: Fraction | float, weights: Any = None, digits: int = 20
) -> Certificate:
    """Enclose a simple square-root edge in a verified interval of width 2·10^−`digits`.

    The law is given as to `BlockLaw`, in integers or Fractions; a float stands for its exact binary value.

    >>> proof = certify_edge([1], "right", alpha=4)
    >>> proof.low < Fraction(9, 4) < proof.high, proof.verify()
    (True, True)
    """
    law, sign = BlockLaw(atoms, weights=weights, alpha=float(alpha)), inward(side)
    if len(law.atoms) > MAX_ATOMS or law.p > MAX_BLOCK_SIZE or not 1 <= digits <= MAX_DIGITS:
        raise ValueError(
            f"A certificate takes at most {MAX_ATOMS} atoms of size {MAX_BLOCK_SIZE}, and 1 to {MAX_DIGITS}"
            " digits. For a larger law, use `edge`."
        )
    entries = np.array(atoms, dtype=object).reshape(len(law.atoms), -1)
    blocks = tuple(fmpq_mat(law.p, law.p, [sign * _rational(entry) for entry in row]) for row in entries)
    if any(block != block.transpose() for block in blocks):
        raise ValueError("A certificate needs atoms that are exactly symmetric. Pass (T + Tᵀ)/2.")
    mass = [_rational(weight) for weight in ([1] * len(blocks) if weights is None else weights)]
    exact = RationalLaw(blocks, tuple(weight / sum(mass, fmpq(0)) for weight in mass), _rational(alpha))
    at, grain = edge(law, side), Fraction(1, 10**digits)
    start = sign * at.solution.b
    slack = _rational(min(float(grain) / (10 * np.trace(start)), 1e-12))  # the dual bound is z + slack · tr B
    b, w, z = _refine(exact, start, dual_matrix(at), sign * at.location, slack)
    centre = sign * round(Fraction(int(z.p), int(z.q)) / grain) * grain
    certificate = Certificate(side, centre - grain, centre + grain, exact, b, w)
    if not certificate.verify():
        raise ConvergenceError(
            f"No certificate was found for the {side} edge. Pass a reducible law's parts one by one."
        )
    return certificate
