"""Population, fresh, same-data and critical-point Hessians of phase retrieval on the circle."""

import itertools

import numpy as np
from numpy.typing import NDArray

import ledger
from checks.three_layer.dynamics.curve_figures import curves
from learning_dynamics import Floats
from learning_dynamics.landscape import CircleLosses, HessianLaws, hessian_laws


def distribution(sample: Floats, points: Floats) -> Floats:
    return np.asarray(np.searchsorted(np.sort(sample), points, side="right") / len(sample))


def distance(first: Floats, second: Floats) -> float:
    """Kolmogorov–Smirnov."""
    points = np.concatenate([first, second])
    return float(np.abs(distribution(first, points) - distribution(second, points)).max())


@ledger.randomized
def differ(ev: ledger.Evidence) -> None:
    def draw() -> HessianLaws:
        training, fresh = (CircleLosses.from_inputs(ev.rng.standard_normal((30_000, 6, 2))) for _ in range(2))
        starts = ev.rng.uniform(0, np.pi, 30_000)
        return hessian_laws(training, fresh, starts, step_size=0.05, steps=10, overlaps=(0.4, 0.6))

    drawn = draw()
    laws = {name: getattr(drawn, name) for name in ("population", "fresh", "same_data", "critical")}
    gaps = {f"{a} and {b}": distance(laws[a], laws[b]) for a, b in itertools.combinations(laws, 2)}

    ev.less(0.12, list(gaps.values()), label="Kolmogorov–Smirnov distance of each pair")
    with ev.control("two draws of one law"):
        ev.less(0.12, distance(drawn.same_data, draw().same_data))
    ev.agrees(drawn.fresh - drawn.population, 0, label="fresh data are unbiased")
    with ev.control("the training data are not"):
        ev.agrees(drawn.same_data - drawn.population, 0)
    ev.table("distances", {"laws": list(gaps), "distance": list(gaps.values())})
    sizes, means = zip(*((len(law), law.mean()) for law in laws.values()), strict=True)
    ev.table("means", {"law": list(laws), "draws": sizes, "mean Hessian": means})
    points = np.linspace(-8, 5, 261)
    figure = curves(
        points,
        axes=("Hessian", "share of draws below"),
        theory={name.replace("_", " "): distribution(law, points) for name, law in laws.items()},
    )
    ev.figure("four-laws", figure, caption="Six samples, at overlaps with the teacher between 0.4 and 0.6.")


@ledger.randomized
def definitions(ev: ledger.Evidence) -> None:
    """Each law, rebuilt from the loss as written, with critical points from sign changes on a grid."""
    training, fresh = ev.rng.standard_normal((2, 200, 6, 2))
    starts = ev.rng.uniform(0, np.pi, 200)

    def derivatives(inputs: Floats, angles: Floats) -> tuple[Floats, Floats]:
        teacher, other, angles = inputs[..., 0], inputs[..., 1], angles[..., None]
        along = teacher * np.cos(angles) + other * np.sin(angles)
        across, gap = other * np.cos(angles) - teacher * np.sin(angles), along**2 - teacher**2
        return np.mean(gap * along * across, -1), np.mean(
            2 * (along * across) ** 2 + gap * (across**2 - along**2), -1
        )

    def in_band(angles: Floats) -> NDArray[np.bool_]:
        return np.asarray(np.abs(np.abs(np.cos(angles)) - 0.5) < 0.3)

    losses, new = CircleLosses.from_inputs(training), CircleLosses.from_inputs(fresh)
    laws = hessian_laws(losses, new, starts, step_size=0.02, steps=3, overlaps=(0.2, 0.8))
    angles = starts
    for _ in range(3):
        angles = angles - 0.02 * derivatives(training, angles)[0]
    kept = in_band(angles)
    ev.close(laws.angles, angles[kept], atol=1e-10)
    ev.close(laws.same_data, derivatives(training, angles)[1][kept], atol=1e-9)
    ev.close(laws.fresh, derivatives(fresh, angles)[1][kept], atol=1e-9)
    exact_rule = np.array(list(itertools.product([-(3**0.5), 0, 0, 0, 0, 3**0.5], repeat=2)))  # to degree 5
    ev.close(laws.population, derivatives(exact_rule, laws.angles)[1], atol=1e-10)

    critical = losses.critical_points()
    slopes, curvatures = derivatives(training, critical)
    ev.close(slopes[np.isfinite(critical)] + 1, np.ones(np.isfinite(critical).sum()), atol=1e-6)
    ev.close(laws.critical, curvatures[in_band(critical)], atol=1e-9)
    on_grid = derivatives(training, np.linspace(0.1, np.pi + 0.1, 300)[:, None])[0]
    ev.at_most(
        np.sum(on_grid[1:] * on_grid[:-1] < 0, axis=0), np.isfinite(critical).sum(axis=0), label="none lost"
    )
