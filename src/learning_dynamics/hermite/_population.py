"""The population risk near one θ, told by Hermite coefficients and their first two derivatives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learning_dynamics._arrays import Floats
from learning_dynamics.hermite._polynomials import Basis
from learning_dynamics.network import Parameters


def matching(teacher: Parameters, k: int) -> Parameters:
    """`teacher`, if it takes the student's `k` inputs."""
    if teacher.widths.k != k:
        raise ValueError(f"the teacher has k = {teacher.widths.k} and the student {k}; use `padded` on one")
    return teacher


@dataclass(frozen=True)
class Geometry:
    """The risk ½ Σ γ! (c_γ − c*_γ)² to second order in θ, whose order is that of `Parameters.flatten`."""

    basis: Basis
    coefficients: Floats  # c
    difference: Floats  # c − c*
    jacobian: Floats  # J = ∂c/∂θ
    residual_hessian: Floats  # Σ γ! (c_γ − c*_γ) ∇²c_γ

    @property
    def sector_errors(self) -> Floats:
        """The risk's share in each degree, from 0 up."""
        return np.asarray(self.basis.sector_errors(self.difference))

    @property
    def risk(self) -> float:
        """The sum of the sector errors."""
        return float(self.sector_errors.sum())

    @property
    def gradient(self) -> Floats:
        """Jᵀ D (c − c*), with D = diag(γ!)."""
        return (self.basis.weights * self.difference) @ self.jacobian

    @cached_property
    def weighted_jacobian(self) -> Floats:
        """M = D^½ J."""
        return np.sqrt(self.basis.weights)[:, None] * self.jacobian

    @cached_property
    def gauss_newton(self) -> Floats:
        """Jᵀ D J."""
        return self.weighted_jacobian.T @ self.weighted_jacobian

    @property
    def hessian(self) -> Floats:
        """Gauss–Newton plus residual curvature."""
        return self.gauss_newton + self.residual_hessian
