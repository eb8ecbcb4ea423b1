"""From the Hessian's law to one end of its spectrum: the bulk edge, and the branches beyond it."""

from dataclasses import dataclass

import numpy as np

from learning_dynamics import wishart
from learning_dynamics._arrays import Floats
from learning_dynamics.closure._laws import HessianLaw

_TAIL_TOLERANCE = 0.05  # of the edge's distance from zero


@dataclass(frozen=True)
class SpectrumEnd:
    """What the closure predicts on one side of the spectrum. Branches are listed outermost first."""

    edge: float  # of the bulk, from the blocks that the quadrature reaches
    far_edge: float  # the same once the rare blocks are admitted, at weight zero
    outliers: Floats  # the roots of det(F(λ) − λ) beyond `edge`
    overlaps: Floats  # each one's squared eigenvector weight on the teacher's coordinates
    margins: Floats  # the eigenvalues of F(edge) − edge, outwards: a branch is detached where one is positive

    @property
    def tail_limited(self) -> bool:
        """Whether rare blocks move the edge by over 5%. Then sampled edges drift outwards as d grows."""
        return abs(self.far_edge - self.edge) > _TAIL_TOLERANCE * abs(self.edge)


def predict(
    law: HessianLaw,
    side: wishart.Side = "left",
    *,
    limit: int | None = None,
    rare: bool = False,
    tolerance: float = 1e-13,
) -> SpectrumEnd:
    """The edge on one `side`, and the outermost `limit` outliers there, or all of them.

    With `rare`, the outliers and margins are taken from `far_edge`, which is where the bulk ends once d is
    large enough to sample the rare blocks. `tolerance` is that of `wishart.edge`.
    Quadrature error can push spurious roots just beyond the edge. They have next to no teacher overlap.

    >>> from learning_dynamics.closure import fresh_law, preset, solve
    >>> solution = solve(preset("gd"), rng=np.random.default_rng(0), points=2048)
    >>> end = predict(fresh_law(solution, 10), limit=1)
    >>> round(end.edge, 2), end.outliers.round(1), end.overlaps.round(1)
    (-0.08, array([-0.1]), array([0.6]))
    """
    edge = wishart.edge(law.blocks, side, tolerance=tolerance)
    far_edge, sampled = _far_edge(law, edge), len(law.blocks.atoms)
    found = wishart.schur_roots(
        far_edge if rare else edge, lambda b, dressed: law.kernel(b, dressed[:sampled]), limit=limit
    )
    return SpectrumEnd(
        edge=edge.location,
        far_edge=far_edge.location,
        outliers=np.array([root.location for root in found.roots]),
        overlaps=np.array([root.overlap_on(slice(law.k)) for root in found.roots]),
        margins=found.margins,
    )


def _far_edge(law: HessianLaw, edge: wishart.Edge) -> wishart.Edge:
    """A block of weight zero matters only if it makes B + T/α indefinite at the edge."""
    blocks, sign = law.blocks, 1 if edge.side == "left" else -1
    shifted = sign * (edge.solution.b + law.rare_blocks / blocks.alpha)
    try:
        np.linalg.cholesky(shifted)
    except np.linalg.LinAlgError:
        binding = law.rare_blocks[np.linalg.eigvalsh(shifted)[:, 0] <= 0]
    else:
        return edge
    weights = np.concatenate([blocks.weights, np.zeros(len(binding))])
    widened = wishart.BlockLaw(np.concatenate([blocks.atoms, binding]), alpha=blocks.alpha, weights=weights)
    return wishart.edge(widened, edge.side, tolerance=edge.solution.tolerance)
