"""The transient BBP scenario of gradient flow in linear regression."""

import numpy as np

import ledger
from checks.three_layer.spectra import branch_figures
from checks.three_layer.spectra.laws import parts
from learning_dynamics import Numbers, bbp

VARIANCES, STRENGTHS = [1, 0.02], (0.5, 2.5, 8.0)
TIMES = np.geomspace(1e-3, 1e3, 49)


@ledger.randomized
def semigroup(ev: ledger.Evidence) -> None:
    from scipy.integrate import solve_ivp

    for samples in (7, 3):  # XXᵀ is invertible, then singular
        start, x, y = (ev.rng.standard_normal(shape) for shape in ((4, 5), (5, samples), (4, samples)))

        def velocity(_: float, a: Numbers, x: Numbers = x, y: Numbers = y) -> Numbers:
            return np.ravel((y - a.reshape(4, 5) @ x) @ x.T)

        times = [0.1, 0.3, 2.0]
        integrated = solve_ivp(velocity, (0, 2), start.ravel(), "DOP853", times, rtol=1e-12, atol=1e-12).y.T
        early, middle, _ = flow = bbp.regression_flow(start, x, y, times)
        ev.close(flow.reshape(3, -1), integrated, atol=1e-8, label="the integrated flow")
        ev.close(bbp.regression_flow(early, x, y, 0.2), middle, atol=1e-11, label="0.1, then 0.2 more")
        with ev.control("the start forgotten"):
            ev.close(bbp.regression_flow(0 * start, x, y, times).reshape(3, -1), integrated, atol=1e-8)


@ledger.randomized
def two_block_dyson(ev: ledger.Evidence) -> None:
    model = bbp.TransientModel([1, 0.1], fractions=[1, 3], initial_variance=0.5)
    size, times, z = 160, [0.5, 8.0], np.array([0.4j, 0.8 + 0.4j, 3.0])
    values, vectors = np.linalg.eigh([model.sample(0, times, size, ev.rng) for _ in range(16)])
    shares = np.stack([(block**2).mean(axis=2) for block in np.split(vectors, [size // 4], axis=2)], axis=-1)
    sampled = np.einsum("rtkb,rtzk->rtzb", shares, 1 / (z[:, None] - values[:, :, None, :]))
    baths = [model.at(time) for time in times]
    ev.agrees(parts(sampled), parts(np.array([bath.green(z) for bath in baths])), atol=2 / size, label="g")
    ev.agrees(values[..., -1], [bath.edge for bath in baths], rtol=0.04, label="edge")
    with ev.control("one block of the mean variance"):
        flat = [bbp.Bath(b.fractions, b.learned, np.full(2, b.fractions @ b.noise)) for b in baths]
        ev.agrees(parts(sampled), parts(np.array([bath.green(z) for bath in flat])), atol=2 / size)


@ledger.numeric(digits=10)
def rank_two_determinant(ev: ledger.Evidence) -> None:
    """The explicit solution against the determinant and the residue of the iterated Dyson equation."""
    bath, strength = bbp.TransientModel([1, 0.1], fractions=[1, 3], initial_variance=0.5).at(2), 5.0
    learned = 1 - np.exp([-2, -0.2])
    ev.close(bath.noise, 0.5 * np.exp([-4, -0.4]) + learned**2 / [1, 0.1], rtol=1e-13, label="variances")
    directions, signal = np.array([[1, 1], learned]), np.array([[0, 1], [1, 0]]) / 2

    def projected(z: float) -> Numbers:  # the bath's resolvent on the span of v and fv
        return np.asarray(directions * [0.25, 0.75] * bath.green(z) @ directions.T)

    spike = bath.outlier(strength) or ev.inconclusive("There is no outlier to compare.")
    gains = [np.linalg.eigvals(signal @ projected(z)).max() for z in (spike.location, bath.edge + 1e-5)]
    ev.close(strength * gains[0], 1, rtol=1e-11, label="det(I − θ Σ G) = 0")
    ev.close(strength * gains[1], 1 + bath.margin(strength), rtol=1e-2, label="threshold")
    beside = [
        np.linalg.inv(np.linalg.inv(projected(spike.location + h)) - strength * signal) for h in (1e-4, -1e-4)
    ]
    ev.close(
        spike.overlap, 1e-4 * (beside[0] - beside[1])[0, 0] / 2, rtol=1e-6, label="residue of vᵀ(z − S)⁻¹v"
    )
    single = bbp.TransientModel([4.0]).at(np.inf)
    ev.close([single.edge, single.margin(2)], [0.5**0.5, 4 * 2**0.5 - 1], rtol=1e-12, label="semicircle")


@ledger.randomized
def three_regimes(ev: ledger.Evidence) -> None:
    model, size, times = bbp.TransientModel(VARIANCES), 150, [0.002, 1.0, 300.0]
    _, transient, persistent = branches = [model.branch(strength, TIMES) for strength in STRENGTHS]
    ev.equal([branch.pattern for branch in branches], ["absent", "transient", "persistent"])
    ev.equal([len(branch.contacts) for branch in branches], [0, 2, 1])
    contacts = (*transient.contacts, *persistent.contacts)
    ev.equal([contact.detaches for contact in contacts], [True, False, True])
    ev.equal([contact.kind for contact in contacts], ["continuous"] * 3)
    ev.close(
        [1 + model.at(c.time).margin(2.5) for c in transient.contacts], [1, 1], rtol=1e-9, label="contacts"
    )
    runs = [[model.sample(strength, times, size, ev.rng) for strength in STRENGTHS] for _ in range(16)]
    values, vectors = np.linalg.eigh(runs)
    tops, overlaps = values[..., -1], vectors[..., -1].sum(axis=-1) ** 2 / size
    baths = [model.at(time) for time in times]
    spikes = [[bath.outlier(strength) or bbp.Spike(bath.edge, 0) for bath in baths] for strength in STRENGTHS]
    predicted = np.array([[spike.overlap for spike in row] for row in spikes])
    ev.equal((predicted > 0).tolist(), [[False] * 3, [False, True, False], [False, True, True]])
    ev.agrees(tops, [[spike.location for spike in row] for row in spikes], rtol=0.04, label="top eigenvalue")
    ev.agrees(overlaps, predicted, atol=0.05, label="overlap")
    with ev.control("isotropic inputs"):
        ev.equal(bbp.TransientModel([1, 1]).branch(2.5, TIMES).pattern, "transient")
    with ev.control("no reabsorption"):
        ev.agrees(overlaps[:, 1, 2], predicted[1, 1], atol=0.05)
    figure = branch_figures.regimes(model, STRENGTHS, times, overlaps)
    ev.figure("regimes", figure, "Lines: the determinant. Points: the mean of 16 runs at N = 150.")
