"""The diagnostic of growing rank: how many teacher features detach, against the sample ratio α."""

import numpy as np

import ledger
from checks.three_layer.closure.protocol import Floats
from checks.three_layer.frontier import frontier_figures
from learning_dynamics import network, wishart

_RANKS = (8, 16, 32)
_DECAYS = (0.75, 1.0)
_RATIOS = 2.0 ** np.arange(-1, 12, 1.5)
_GRID = np.linspace(-5, 15, 400, endpoint=False)  # of the teacher's output y


@ledger.randomized
def exponent(ev: ledger.Evidence) -> None:
    thresholds = {(g, k): _thresholds(np.arange(1, k + 1) ** -g) for g in _DECAYS for k in _RANKS}
    fitted = {key: _count_exponent(values) for key, values in thresholds.items()}
    ev.close(
        list(fitted.values()), [1 / (2 * g) for g, _ in fitted], rtol=0.15, label="the exponent is 1/(2g)"
    )
    with ev.control("strengths that fall geometrically, from 1 to 1/16"):
        ev.close(_count_exponent(_thresholds(np.geomspace(1, 1 / 16, 16))), 1 / 2, rtol=0.15)

    sampled = {}
    for k in _RANKS:
        alpha = float(thresholds[1.0, k][k // 2 - 1])
        counts = [_sampled_count(1 / np.arange(1, k + 1), alpha, ev.rng) for _ in range(4)]
        sampled[k] = alpha, float(np.mean(counts))
    ev.close(
        [count for _, count in sampled.values()], np.array(_RANKS) / 2, rtol=0.3, atol=1, label="at d = 4k"
    )

    rows = [
        {"g": g, "k": k, "fitted": round(value, 3), "1/(2g)": round(0.5 / g, 3)}
        for (g, k), value in fitted.items()
    ]
    ev.table("exponents", rows, caption="Fitted over the weaker half of the features.")
    caption = (
        "Outliers against α for strengths $j^{-g}$. A slope that drifted as k doubles would count against it."
    )
    ev.figure("outlier count", frontier_figures.counts(thresholds, sampled), caption=caption)


def _blocks(targets: Floats) -> Floats:
    """T_VV for a student whose direct weights and output are zero."""
    student = network.Widths(k=1, m=1, p=1).unflatten(np.array([0, 0, 0, 0, 0, 0.5, 0, 0.5]))
    fields = np.zeros((len(targets), 2))
    derivatives = network.example_derivatives(student, fields, targets, loss=network.saturated_loss(1.0))
    return np.asarray(derivatives.T[:, 0, 0])


def _teacher_law(strengths: Floats) -> tuple[Floats, Floats, Floats]:
    """Values of y = Σ_j s_j (z_j² − 1)/2, their probabilities and E[z zᵀ | y], by Fourier inversion.

    E[z_j² exp(ity)] is E[exp(ity)] / (1 − it s_j), and y is even in each z_j, so the moments are diagonal.
    """
    phases = 2j * np.pi * np.fft.fftfreq(len(_GRID), _GRID[1] - _GRID[0])
    tilts = 1 / (1 - phases * strengths[:, None])
    characteristic = np.sqrt(tilts).prod(axis=0) * np.exp(-phases * (strengths.sum() / 2 + _GRID[0]))
    masses, tilted = (np.fft.fft(each).real / len(_GRID) for each in (characteristic, tilts * characteristic))
    kept = (masses > 1e-5) & (tilted > 0).all(axis=0)
    return _GRID[kept], masses[kept], (tilted[:, kept] / masses[kept]).T[:, :, None] * np.eye(len(strengths))


def _thresholds(strengths: Floats) -> Floats:
    """The α at which the j-th branch detaches, for each j."""
    targets, masses, moments = _teacher_law(strengths)
    laws = [wishart.BlockLaw(_blocks(targets), weights=masses, alpha=alpha) for alpha in _RATIOS]
    margins = np.array([wishart.outliers(law, moments, "left", limit=0).margins for law in laws])
    # A margin is close to linear in α^(−1/2).
    return np.array([np.interp(0, -branch[::-1], _RATIOS[::-1] ** -0.5) ** -2 for branch in margins.T])


def _count_exponent(thresholds: Floats) -> float:
    counts, half = np.arange(1, len(thresholds) + 1), len(thresholds) // 2
    return float(1 / np.polyfit(np.log(counts[half:]), np.log(thresholds[half:]), 1)[0])


def _sampled_count(strengths: Floats, alpha: float, rng: np.random.Generator) -> int:
    """How many eigenvalues lie below the orthogonal block's, in one matrix with d = 4k more coordinates."""
    k = len(strengths)
    inputs = rng.standard_normal((round(alpha * 4 * k), 5 * k))
    matrix = (inputs.T * _blocks((inputs[:, :k] ** 2 - 1) @ strengths / 2)) @ inputs
    return int(np.sum(np.linalg.eigvalsh(matrix) < np.linalg.eigvalsh(matrix[k:, k:])[0]))
