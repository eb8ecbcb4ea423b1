"""An inner quadratic feature is recovered first, and its link after."""

import numpy as np

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats, depth

DIMENSION = 16
LINK = np.array([0, 1, 0.5])


def random_feature(rng: np.random.Generator) -> Floats:
    frame = np.linalg.qr(rng.standard_normal((DIMENSION, DIMENSION)))[0]
    return np.asarray((frame * np.resize([1, -1], DIMENSION)) @ frame.T / np.sqrt(DIMENSION))


def exact_moments() -> tuple[float, float]:
    """Var y, and the variance of one sample's estimate of √2 A. Here p is a difference of χ² variables."""
    from scipy.special import roots_genlaguerre

    nodes, weights = roots_genlaguerre(6, DIMENSION / 4 - 1)
    joint, inner = np.outer(weights, weights) / weights.sum() ** 2, np.subtract.outer(nodes, nodes)
    inner, norm = inner * np.sqrt(2 / DIMENSION), 2 * np.add.outer(nodes, nodes)
    squares = joint * (inner + (inner**2 - 1) / 2) ** 2
    return float(squares.sum()), float(np.sum(squares * norm**2) * (1 - 1 / DIMENSION) - 2)


@ledger.randomized
def recovery(ev: ledger.Evidence) -> None:
    ratios = np.array([1, 4, 16, 64])

    def learn(link: Floats, ratio: int) -> tuple[float, float]:
        """The feature's squared cosine with the truth, and the test error once the link is fitted too."""
        target = depth.Hierarchy(random_feature(ev.rng), link)
        first, second, test = (
            ev.rng.standard_normal((n, DIMENSION)) for n in (ratio * DIMENSION**2, 1000, 1000)
        )
        feature = depth.recover_feature(first, target(first))
        model = depth.fit_link(feature, second, target(second), degree=2)
        return np.vdot(feature, target.feature) ** 2, float(np.mean((model(test) - target(test)) ** 2))

    cosines, risks = np.transpose([[learn(LINK, ratio) for ratio in ratios] for _ in range(24)], (2, 0, 1))
    variance, noise = exact_moments()
    theory = 2 / (2 + noise / (ratios * DIMENSION**2))
    ev.agrees(cosines[:, 1:], theory[1:], rtol=0.01, label="squared cosine")
    ev.less(np.diff(np.median(risks, axis=0)), 0, label="a better feature gives a better link")
    best_quadratic = variance - (1 + 2 / DIMENSION)
    ev.less(np.median(risks[:, -1]), best_quadratic / 4, label="beyond every quadratic in x")

    even = np.array([[learn(np.array([0, 0, 1.0]), ratio)[0] for ratio in ratios] for _ in range(8)])
    with ev.control("a link with no linear term"):
        ev.agrees(even[:, 1:], theory[1:], rtol=0.01)
    figure = curves(
        ratios,
        axes=("samples / d²", "squared cosine, or test error"),
        theory={"signal over signal plus noise": theory},
        measured={"squared cosine of the feature": cosines, "test error with the link": risks},
        control={"cosine, link with no linear term": even.mean(axis=0)},
        log="x",
    )
    figure.axes[0].set_ylim(-0.05, 1.7)
    ev.figure("depth", figure, caption="24 targets at d = 16. The link is fitted on 1,000 further samples.")


@ledger.randomized
def stages(ev: ledger.Evidence) -> None:
    """Each stage against its definition, and the link's exact recovery from the true feature."""
    feature, inputs = random_feature(ev.rng), ev.rng.standard_normal((30, DIMENSION))
    inner = np.array([x @ feature @ x for x in inputs]) / np.sqrt(2)
    labels = inner + (inner**2 - 1) / 2
    ev.close(depth.Hierarchy(feature, LINK)(inputs), labels, atol=1e-12)
    ev.close(depth.fit_link(feature, inputs, labels, degree=3).link, [*LINK, 0], atol=1e-9)

    traceless = [np.outer(x, x) - x @ x / DIMENSION * np.eye(DIMENSION) for x in inputs]
    covariance = np.cov(np.reshape(traceless, (30, -1)).T, labels)[-1, :-1]
    ev.close(
        depth.recover_feature(inputs, labels).ravel(), covariance / np.linalg.norm(covariance), atol=1e-12
    )
