"""The finite Schur equation det(F(λ) − λ) = 0, whose roots are the eigenvalues outside the bulk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from learning_dynamics._arguments import floats
from learning_dynamics._arrays import Numbers
from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._ends import Edge, Side, edge, inward
from learning_dynamics.wishart._law import BlockLaw
from learning_dynamics.wishart._real_axis import Solution, move

Kernel = Callable[[Numbers, Numbers], Numbers]
"""F from B (p×p) and the dressed blocks αBD (count×p×p): symmetric, of size pk, block index slow.

It must decrease in λ. It is differentiated by a complex step, so build it from sums, products and
solves, with no conjugate, absolute value or cast to float.
"""

_SAME_ROOT = 1e-9  # in units of |edge| + E‖T‖, as is the next
_NUMERICAL_RESOLUTION = 1e-11
_FEW_COORDINATES = 16  # up to here, it pays to hold z zᵀ for each atom


@dataclass(frozen=True, eq=False)
class Outlier:
    """One eigenvalue outside the bulk. A root of multiplicity m is listed m times."""

    location: float
    amplitude: Numbers  # p×k: the unit eigenvector on the kernel's coordinates, v/√(1 − vᵀF′v), up to sign
    multiplicity: int
    resolved: bool  # further from the edge than the resolution

    @property
    def overlap(self) -> float:
        """The squared norm of the unit eigenvector on all k coordinates, 1/(1 − vᵀF′v)."""
        return float(np.sum(self.amplitude**2))

    def overlap_on(self, coordinates: Sequence[int] | slice) -> float:
        """The same on some of the k coordinates, such as `slice(2)` for the first two."""
        return float(np.sum(self.amplitude[:, coordinates] ** 2))


@dataclass(frozen=True, eq=False)
class Outliers:
    """All that the Schur equation says about one side."""

    edge: Edge
    roots: tuple[Outlier, ...]  # outermost first
    margins: Numbers  # of the pk branches, outermost first: each eigenvalue of F(edge) − edge, outwards
    unresolved: int  # branches, detached or not, that are too near their threshold to be counted


def teacher_kernel(law: BlockLaw, teacher: ArrayLike) -> Kernel:
    """F = E[αBD ⊗ z zᵀ]. `teacher` holds z for each atom (count×k), or E[z zᵀ | atom] (count×k×k).

    >>> law = BlockLaw([1], alpha=4)
    >>> teacher_kernel(law, [[3.0]])(np.eye(1), law.atoms)  # undressed, it is E[T z²]
    array([[9.]])
    """
    z = floats("teacher", teacher)
    count = len(law.atoms)
    if z.ndim not in (2, 3) or len(z) != count or z.size == 0 or z.shape[1] != z.shape[-1]:
        raise ValueError(f"teacher must have shape ({count}, k) or ({count}, k, k), not {z.shape}.")
    if z.ndim == 2 and z.shape[1] > _FEW_COORDINATES:
        return lambda _, dressed: law.lift(dressed, z, z)
    slack = 1e-10 * np.abs(z).max()
    if z.ndim == 3 and (np.abs(z - z.mT).max() > slack or np.linalg.eigvalsh(z).min() < -slack):
        raise ValueError("The teacher's second moments must be symmetric and positive semidefinite.")
    size = law.p * z.shape[1]
    moments = law.weights[:, None, None] * (z if z.ndim == 3 else z[:, :, None] * z[:, None, :])
    return lambda _, dressed: np.tensordot(dressed, moments, (0, 0)).swapaxes(1, 2).reshape(size, size)


class _Branches:
    """The ordered eigenvalues of F(λ) − λ, outwards, at λ a distance s² from the edge: smooth in s."""

    def __init__(self, at: Edge, kernel: Kernel) -> None:
        self.kernel, self.location, self.outward = kernel, at.location, -inward(at.side)
        self.precision = at.solution.tolerance * (abs(at.location) + at.solution.law.scale)  # of a λ
        self.solutions = {0.0: at.solution}
        self.spectra: dict[float, tuple[Numbers, Numbers]] = {}

    def solution(self, s: float) -> Solution:
        if s not in self.solutions:
            nearest = self.solutions[min(self.solutions, key=lambda known: abs(known - s))]
            found = move(nearest, self.location + self.outward * s * s)
            if found is None and s * s > self.precision:
                raise ConvergenceError(f"Rounding broke the Dyson solve at {s * s} from the edge.")
            self.solutions[s] = found or self.solutions[0.0]
        return self.solutions[s]

    def spectrum(self, s: float) -> tuple[Numbers, Numbers]:
        if s not in self.spectra:
            at = self.solution(s)
            f = floats("The kernel", self.kernel(at.b, at.dressed))
            if f.ndim != 2 or f.shape != f.T.shape or len(f) % at.law.p:
                raise ValueError(f"The kernel must be square, of a size that p divides, not {f.shape}.")
            if np.abs(f - f.T).max() > 1e-6 * np.abs(f).max():
                raise ValueError("The kernel must be symmetric.")
            values, vectors = np.linalg.eigh(self.outward * (f - at.z * np.eye(len(f))))
            self.spectra[s] = values[::-1], vectors[:, ::-1]
        return self.spectra[s]

    def root(self, index: int) -> float:
        from scipy.optimize import brentq

        def margin(s: float) -> float:
            return float(self.spectrum(s)[0][index])

        far = min((s for s in self.spectra if margin(s) < 0), default=(2 * margin(0.0)) ** 0.5)
        if margin(far) > 0:
            raise ValueError("The kernel must decrease in λ, as a Schur complement does. Check its signs.")
        near = max(s for s in self.spectra if s < far and margin(s) >= 0)
        return float(brentq(margin, near, far, xtol=0.1 * self.precision / far))

    def amplitudes(self, s: float, indices: Numbers) -> Numbers:
        """Kernel vectors at a root, scaled and turned so that the whole eigenvectors are orthonormal."""
        at = self.solution(s)
        step = 1e-20 * at.law.scale
        f = self.kernel(at.b + 1j * step * at.b_slope, at.dressed + 1j * step * at.dressed_slope)
        at_edge = self.solutions[0.0]
        if not np.iscomplexobj(f) and not np.array_equal(f, self.kernel(at_edge.b, at_edge.dressed)):
            raise ValueError("The kernel dropped the imaginary part that gives F′. Do not cast it to float.")
        v = self.spectrum(s)[1][:, indices]
        norms, turn = np.linalg.eigh(v.T @ (v - np.imag(f) @ v / step))
        return np.asarray((v @ turn / np.sqrt(norms)).T.reshape(len(indices), at.law.p, -1))


def schur_roots(at: Edge, kernel: Kernel, *, resolution: float = 0.0, limit: int | None = None) -> Outliers:
    """The roots of det(F(λ) − λ) beyond an edge, for any `Kernel` F; the outermost `limit` of them, if given.

    Each ordered eigenvalue of F − λ is followed alone, since the determinant keeps its sign at a double
    root. A branch is unresolved if its margin at the edge is smaller than the margin's change over the
    distance `resolution`: for matrices of size pd, take a few times (pd)^(−2/3)/`tracy_widom_scale`.

    >>> law = BlockLaw([1], alpha=4)
    >>> (spike,) = schur_roots(edge(law, "right"), teacher_kernel(law, [[3**0.5]])).roots
    >>> round(spike.location, 9)
    3.375
    """
    if not 0 <= resolution < np.inf or (limit is not None and limit < 0):
        raise ValueError("resolution must be finite, and neither it nor limit may be negative.")
    unit = abs(at.location) + at.solution.law.scale
    branches = _Branches(at, kernel)
    margins = branches.spectrum(0.0)[0]
    blurred = branches.spectrum(max(resolution, _NUMERICAL_RESOLUTION * unit) ** 0.5)[0]
    unresolved = np.abs(margins) <= margins - blurred
    detached = int((margins > 0).sum())
    roots: list[Outlier] = []
    while len(roots) < min(detached, detached if limit is None else limit):
        first = len(roots)
        s = branches.root(first)
        values = branches.spectrum(s)[0]
        tied = first + np.flatnonzero(values[first] - values[first:detached] <= _SAME_ROOT * unit)
        location, resolved = branches.solution(s).z, not unresolved[first]
        roots += [
            Outlier(location, amplitude, len(tied), resolved) for amplitude in branches.amplitudes(s, tied)
        ]
    return Outliers(at, tuple(roots[:limit]), margins, int(unresolved.sum()))


def outliers(
    law: BlockLaw, teacher: ArrayLike, side: Side, *, resolution: float = 0.0, limit: int | None = None
) -> Outliers:
    """The outliers of (1/n) Σ T_i ⊗ x_i x_iᵀ on one side, where x = (z, ξ) and T may depend on z.

    This is `schur_roots` of `teacher_kernel`, which describe the arguments.

    >>> (spike,) = outliers(BlockLaw([1], alpha=4), [[3**0.5]], "right").roots
    >>> round(spike.location, 9), round(spike.overlap, 9)
    (3.375, 0.833333333)
    """
    kernel = teacher_kernel(law, teacher)
    return schur_roots(edge(law, side), kernel, resolution=resolution, limit=limit)
