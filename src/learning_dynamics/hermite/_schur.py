"""The Schur sectors: what each degree can still move once all lower degrees are held fixed."""

import math
from dataclasses import dataclass

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.hermite._population import Geometry


@dataclass(frozen=True)
class Sector:
    """One degree r. M_r is its block of rows of M = D^½ J, and E_r its error.

    M̄_r is M_r restricted to the kernel of all lower degrees' blocks, and S_r = M̄_rᵀ M̄_r.
    At rank 0 there is nothing to certify: `lambda_plus`, `rho`, `hessian_min` and `ratio` are NaN.
    """

    tangent: Floats  # Q_r: orthonormal eigenvectors that span the range of S_r, as columns
    eigenvalues: Floats  # of S_r on those columns, descending
    rho: float  # ‖Q_rᵀ R Q_r‖₂, with R the residual curvature of all degrees
    hessian_min: float  # λ_min(Q_rᵀ ∇²risk Q_r), which is at least lambda_plus − rho
    own_rate: float  # −‖∇E_r‖²: the part of dE_r/dt under gradient flow that E_r drives
    cross_rate: float  # −∇E_r · Σ_{s≠r} ∇E_s: the part that the other degrees force
    drift: float  # ‖M_r Σ_{s≠r} ∇E_s‖: the speed at which they move this degree's part of f, in L²

    @property
    def rank(self) -> int:
        """The rank of S_r."""
        return len(self.eigenvalues)

    @property
    def matrix(self) -> Floats:
        """S_r."""
        return (self.tangent * self.eigenvalues) @ self.tangent.T

    @property
    def lambda_plus(self) -> float:
        """The least positive eigenvalue of S_r."""
        return float(self.eigenvalues[-1]) if self.rank else math.nan

    @property
    def ratio(self) -> float:
        """λ⁺/ρ. Above one, it certifies positive curvature on the tangent space. Infinite if ρ = 0."""
        return math.inf if self.rho == 0 else self.lambda_plus / self.rho

    @property
    def rate(self) -> float:
        """dE_r/dt under gradient flow on the whole risk."""
        return self.own_rate + self.cross_rate


def schur_sectors(geometry: Geometry, *, cut: float = 1e-9) -> dict[int, Sector]:
    """The sector of each degree from 2 up. Singular values of M̄_r up to `cut` · ‖M‖₂ count as zero.

    >>> from learning_dynamics.hermite import geometry
    >>> from learning_dynamics.network import Widths
    >>> student = Widths(1, 1, 1).unflatten([1, 1, -1, 0, 0, 0.5, 0, 0])
    >>> teacher = Widths(1, 1, 1).unflatten([-1, 1, -1, 0, 0, 1, 0, 0])
    >>> sector = schur_sectors(geometry(student, teacher))[2]
    >>> round(sector.ratio, 9), round(sector.rate, 9)  # certified, and yet the error rises
    (2.25, 5.0)
    """
    if not 0 < cut < 1:
        raise ValueError(f"cut is relative to ‖M‖₂ and must lie strictly between 0 and 1, not at {cut}")
    degrees = geometry.basis.degrees
    threshold = cut * math.sqrt(np.linalg.eigvalsh(geometry.gauss_newton)[-1])
    kernel = np.eye(geometry.jacobian.shape[1])
    sectors = {}
    for degree in range(degrees[-1] + 1):
        block = geometry.weighted_jacobian[degrees == degree] @ kernel
        _, singular, right = np.linalg.svd(block, full_matrices=len(block) < block.shape[1])
        rank = np.count_nonzero(singular > threshold)
        tangent, kernel = np.hsplit(kernel @ right.T, [rank])
        if degree >= 2:
            sectors[degree] = _sector(geometry, degree, tangent, singular[:rank] ** 2)
    return sectors


def _sector(geometry: Geometry, degree: int, tangent: Floats, eigenvalues: Floats) -> Sector:
    rho = hessian_min = math.nan
    if len(eigenvalues):
        rho = np.abs(np.linalg.eigvalsh(tangent.T @ geometry.residual_hessian @ tangent)).max()
        hessian_min = np.linalg.eigvalsh(tangent.T @ geometry.hessian @ tangent)[0]
    inside = geometry.basis.degrees == degree
    e = geometry.basis.weights * geometry.difference
    own, others = (e * inside) @ geometry.jacobian, (e * ~inside) @ geometry.jacobian
    drift = np.linalg.norm(geometry.weighted_jacobian[inside] @ others)
    return Sector(tangent, eigenvalues, *map(float, (rho, hessian_min, -own @ own, -own @ others, drift)))
