"""The recorded Schur sectors, at the experiment's own size and at its worst-conditioned states."""

import numpy as np

import ledger
from checks.three_layer.experiment.by_definition import ARMS, at_nodes
from checks.three_layer.experiment.campaign import campaign
from checks.three_layer.geometry.routes.sectors import exact_ranks, triangular_sectors
from learning_dynamics import experiment, hermite


@ledger.randomized
def recorded(ev: ledger.Evidence) -> None:
    """Against exact ranks and a QR factorisation, neither of which needs a cut."""
    study = campaign().study
    for name, arm in ARMS.items():
        runs = [pair[name] for pair in study.pairs]
        index = int(np.argmin([run.sectors["lambda_plus"][1:, 2].min(initial=np.inf) for run in runs]))
        one, run = study.instances[index], runs[index]
        row = 1 + int(run.sectors["lambda_plus"][1:, 2].argmin())
        theta = experiment.train(
            one, experiment.Optimizer(*arm), steps=1200, every=10, until_divergence=True
        )[5 * row]
        route = at_nodes(one, theta.flatten())
        ranks = exact_ranks(route)
        everywhere = np.concatenate([each.sectors["rank"] for each in runs])
        ev.equal(np.unique(everywhere, axis=0).tolist(), [ranks[2:]], label="the ranks, at every checkpoint")

        for column, (tangent, lambda_plus) in enumerate(triangular_sectors(route, ranks)[2:]):
            residual, whole = (
                np.linalg.eigvalsh(tangent.T @ matrix @ tangent)
                for matrix in (route.residual_hessian, route.hessian)
            )
            rho = abs(residual).max()
            found = {field: values[row, column] for field, values in run.sectors.items()}
            ev.close(
                [found["lambda_plus"], found["ratio"]],
                [lambda_plus, lambda_plus / rho],
                rtol=1e-4,
                label="λ⁺ and the ratio",
            )
            ev.close(
                [found["rho"], found["hessian_min"]],
                [rho, whole[0]],
                atol=1e-4 * rho,
                label="ρ and the least curvature",
            )
            own = route.part(route.residual, column + 2, column + 2) @ route.tangents
            rates = [-own @ own, -own @ (route.gradient - own)]
            ev.close([found["own_rate"], found["cross_rate"]], rates, rtol=1e-6, label="the two rates")
        with ev.control("a rank cut of 1e-5"):
            ev.equal(hermite.schur_sectors(hermite.geometry(theta, one.teacher), cut=1e-5)[4].rank, ranks[4])
