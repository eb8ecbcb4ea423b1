"""That the campaign runs the stated protocol, and that its records are what they are said to be."""

from dataclasses import astuple, replace
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

import ledger
from checks.three_layer.experiment.campaign import campaign
from learning_dynamics import experiment, hermite
from learning_dynamics.network import forward, output_derivatives

_POINTS, _MASSES = hermegauss(5)
NODES = np.array(list(product(_POINTS, repeat=4)))  # exact for the square of a quartic
WEIGHTS = np.prod(list(product(_MASSES / _MASSES.sum(), repeat=4)), axis=1)


@ledger.randomized
def protocol(ev: ledger.Evidence) -> None:
    study = campaign().study
    ev.equal(str(astuple(study.protocol)), "(0.08, 0.001, 0.02, 0.0, 1200, 10, 50, 0.02, 0.5)")
    ev.equal(str(astuple(study.instances[0].sizes)), "(4, (6, 3), (4, 2), 1024, 48, 1024)")
    ev.equal(list(study.by_samples), [256, 1024, 4096])
    scaled = []
    for _ in range(300):
        one = experiment.draw_instance(ev.rng, experiment.Sizes(samples=2, probe_samples=2))
        t, s, outputs = one.teacher, one.student, forward(one.teacher, NODES)
        ev.close(
            [1 + WEIGHTS @ outputs, WEIGHTS @ outputs**2], [1.0, 1.0], rtol=1e-12, label="mean 0, variance 1"
        )
        ev.close(t.V @ t.V.T, np.eye(4), atol=1e-12)
        norms = [*np.sum(2 * t.A**2, axis=1), *np.sum(s.V**2, axis=1), -t.beta[1] / t.beta[0], 1 + s.a0]
        ev.close(norms, np.ones(10), rtol=1e-12)
        teacher = (t.b / 0.3, t.U / 0.25, t.c / 0.2, t.alpha / (2 * t.beta[0]))
        student = (s.b / 0.1, s.U / 0.15, s.A * 6**0.5 / 0.3, s.c / 0.1, s.alpha / 0.05, s.beta / 0.05)
        scaled.append([np.mean(block**2) for block in (*teacher, *student, one.inputs, one.probe)])
    ev.agrees(scaled, np.ones(12), false_alarm=1e-6, label="each block has its stated variance")


@ledger.randomized
def records(ev: ledger.Evidence) -> None:
    """Rows A and B of the first pair, trained again and measured by quadrature."""
    study = campaign().study
    one, pair = study.instances[0], study.pairs[0]
    path = experiment.train(
        one, experiment.Optimizer(0.08, 0.08), steps=1200, every=10, until_divergence=True
    )
    risks = [WEIGHTS @ (forward(theta, NODES) - forward(one.teacher, NODES)) ** 2 / 2 for theta in path]
    ev.close(pair["GD"].errors.sum(axis=1), risks, rtol=1e-8)
    ev.close(pair["GD"].terminal_risk, risks[120], rtol=1e-8)
    errors = np.array([hermite.sector_errors(theta, one.teacher) for theta in path])
    clocks = [experiment.half_time(10 * np.arange(121), errors[:, r]) for r in (2, 3, 4)]
    ev.equal(str(list(pair["GD"].clocks.values())), str(clocks))
    sector = hermite.schur_sectors(hermite.geometry(path[10], one.teacher))[3]
    found = [values[2, 1] for values in pair["GD"].sectors.values()]
    ev.close(found, [getattr(sector, name) for name in pair["GD"].sectors], rtol=1e-8, label="at step 100")
    ev.equal([list(run.spectra) for run in pair.values()], [list(range(0, 1201, 50))] * 2)
    small = replace(one, inputs=one.inputs[:256], labels=one.labels[:256])
    early = experiment.train(
        small, experiment.Optimizer(0.08, 0.08), steps=1200, every=10, until_divergence=True
    )[1]
    ev.close(study.by_samples[256][0]["GD"].errors[1], hermite.sector_errors(early, one.teacher), rtol=1e-6)
    wild = experiment.observe(one, experiment.Optimizer(50, 50), study.protocol, spectra_at=())
    ev.equal([wild.diverged, len(wild.steps), str(wild.terminal_risk)], [True, 1, "inf"], label="divergence")


@ledger.randomized
def tables(ev: ledger.Evidence) -> None:
    """The published tables say what the runs recorded."""
    study = campaign().study
    pair, run = study.pairs[0], study.pairs[0]["Muon"]
    for row in experiment.risk_table(study):
        pairs = study.by_samples[row["samples"]]
        ev.equal(row["wins"], sum(p["Muon"].terminal_risk < p["GD"].terminal_risk for p in pairs))
    for row in experiment.clock_table(study.pairs, study.protocol):
        clocks = [min(p[row["optimizer"]].clocks[row["degree"]], 1200) for p in study.pairs]
        ev.close(row["restricted_mean"], np.mean(clocks), rtol=1e-12)
    (row,) = (row for row in experiment.geometry_table(pair) if list(row.values())[:3] == ["Muon", 100, 3])
    ev.close([row[name] for name in run.sectors], [v[2, 1] for v in run.sectors.values()], rtol=1e-12)
    rows = [
        row for row in experiment.eigenpair_table(pair) if (row["optimizer"], row["step"]) == ("Muon", 100)
    ]
    ev.close([row["eigenvalue"] for row in rows], run.spectra[100].eigenvalues, rtol=1e-12)
    ev.close([row["teacher_weight"] for row in rows], run.spectra[100].teacher_weights, rtol=1e-12)
    ev.equal(sum(row["marked"] for row in rows), run.marked_modes[100])


@ledger.randomized
def spectra(ev: ledger.Evidence) -> None:
    """Row C on a small probe, against the Hessian in all the parameters."""
    rule, marked = experiment.Protocol(), 0
    for _ in range(20):
        one = experiment.draw_instance(ev.rng, experiment.Sizes(dimension=10, probe_samples=60))
        found, theta = experiment.spectrum(one.student, one, rule), one.student.padded(10)
        f, first, second = output_derivatives(theta, one.probe)
        whole = (first.T @ first + np.tensordot(f - forward(one.teacher, one.probe[:, :4]), second, 1)) / 60
        index = theta.widths.unflatten(np.arange(theta.widths.size)).direct
        values, vectors = np.linalg.eigh(whole[np.ix_(index.ravel(), index.ravel())])
        weights = (vectors.reshape(9, 10, -1)[:, :4] ** 2).sum(axis=(0, 1))
        low, *_, high = np.linalg.eigvalsh(whole[np.ix_(index[:, 4:].ravel(), index[:, 4:].ravel())])
        ev.close([*found.eigenvalues, *found.bulk], [*values, low, high], rtol=1e-9, atol=1e-11)
        ev.close(found.teacher_weights, weights, atol=1e-6)
        outside = abs(values - (low + high) / 2) > 0.52 * (high - low)
        ev.equal(found.marked.tolist(), (outside & (weights >= 0.5)).tolist())
        marked += int(found.marked.sum())
    ev.less(0, marked, label="some modes were marked")
