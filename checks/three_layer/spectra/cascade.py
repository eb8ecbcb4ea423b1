"""Features of falling strength leave the bulk one after another as the sample grows."""

import numpy as np

import ledger
from checks.three_layer.spectra import branch_figures
from learning_dynamics import Numbers, wishart

FEATURES, ALPHAS = 4, (2, 8, 32, 128)


def _weight(z: Numbers) -> Numbers:
    """T = tanh Σ (z_j² − 1)/(2j)."""
    return np.asarray(np.tanh((z**2 - 1) @ (0.5 / np.arange(1, FEATURES + 1))))


def _binned_law() -> tuple[Numbers, Numbers, Numbers]:
    """T in 100 bins, with each bin's mass and E[z zᵀ | bin], which is diagonal as T is even in each z_j."""
    axis = np.arange(0.2, 5.2, 0.4)
    z = np.stack(np.meshgrid(*[axis] * FEATURES), axis=-1).reshape(-1, FEATURES)
    t, mass = _weight(z), np.exp(-(z**2).sum(axis=1) / 2)
    _, bins = np.unique(np.floor(50 * t), return_inverse=True)
    total = np.bincount(bins, mass)
    atoms, *squares = (np.bincount(bins, mass * column) / total for column in (t, *(z**2).T))
    return atoms, total, np.transpose(squares)[:, :, None] * np.eye(FEATURES)


def _recovered(alpha: int, d: int, rng: np.random.Generator) -> Numbers:
    """The weight of each feature (rows) in each of the top eigenvectors (columns) of (1/n) Σ T x xᵀ."""
    x = rng.standard_normal((alpha * d, FEATURES + d))
    vectors = np.linalg.eigh(x.T * _weight(x[:, :FEATURES]) @ x)[1]
    return np.asarray(vectors[:FEATURES, : -FEATURES - 1 : -1] ** 2)


def _overlaps(found: wishart.Outliers) -> Numbers:
    return np.array([sum(root.overlap_on([j]) for root in found.roots) for j in range(FEATURES)])


@ledger.randomized
def cascade(ev: ledger.Evidence) -> None:
    (atoms, mass, moments), d = _binned_law(), 100
    points = []
    for alpha, count in zip(ALPHAS, (1, 3, 4, 4), strict=True):
        law = wishart.BlockLaw(atoms, weights=mass, alpha=alpha)
        fluctuation = d ** (-2 / 3) / wishart.tracy_widom_scale(wishart.edge(law, "right"))
        found = wishart.outliers(law, moments, "right", resolution=3 * fluctuation)
        ev.equal(
            [int(abs(root.amplitude).argmax()) for root in found.roots], list(range(count)), label="order"
        )
        resolved = sum(root.resolved for root in found.roots)
        clear = [j for j in range(FEATURES) if not resolved <= j < resolved + found.unresolved]
        sampled = np.array([_recovered(alpha, d, ev.rng)[:, :count].sum(axis=1) for _ in range(16)])
        ev.agrees(sampled[:, clear], _overlaps(found)[clear], atol=0.03, label="weight in the top modes")
        with ev.control("the weakest feature first"):
            ev.agrees(sampled[:, clear], _overlaps(found)[::-1][clear], atol=0.03)
        points.append(sampled.mean(axis=0))
    dense = np.geomspace(1, 160, 36)
    laws = (wishart.BlockLaw(atoms, weights=mass, alpha=alpha) for alpha in dense)
    theory = np.array([_overlaps(wishart.outliers(law, moments, "right")) for law in laws])
    figure = branch_figures.cascade(dense, theory, ALPHAS, np.array(points))
    ev.figure("cascade", figure, "Lines: the Schur equation. Points: the mean of 16 matrices at d = 100.")
