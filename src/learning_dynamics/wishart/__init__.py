"""Matrix-weighted block Wishart matrices H = (1/n) Σ T_i ⊗ ξ_i ξ_iᵀ: their bulk, edges and outliers."""

from learning_dynamics._errors import ConvergenceError
from learning_dynamics.wishart._bands import Gap, gaps
from learning_dynamics.wishart._certificate import Certificate, certify_edge
from learning_dynamics.wishart._dyson import density, resolvent, stieltjes
from learning_dynamics.wishart._ends import Edge, Side, edge, edges, tracy_widom_scale
from learning_dynamics.wishart._law import BlockLaw, sample
from learning_dynamics.wishart._real_axis import Solution, solve
from learning_dynamics.wishart._schur import Kernel, Outlier, Outliers, outliers, schur_roots, teacher_kernel

__all__ = [
    "BlockLaw",
    "Certificate",
    "ConvergenceError",
    "Edge",
    "Gap",
    "Kernel",
    "Outlier",
    "Outliers",
    "Side",
    "Solution",
    "certify_edge",
    "density",
    "edge",
    "edges",
    "gaps",
    "outliers",
    "resolvent",
    "sample",
    "schur_roots",
    "solve",
    "stieltjes",
    "teacher_kernel",
    "tracy_widom_scale",
]
