"""A diagnostic for the open hypothesis: can the simplest model of K(t) do anything?"""

import numpy as np

import ledger
from checks.kernel_diagnostic import kernel_figures
from checks.kernel_diagnostic.explicit import Network
from checks.kernel_diagnostic.family import replays
from learning_dynamics import kernels


@ledger.replay
def extrapolation(ev: ledger.Evidence) -> None:
    family = replays()
    left = {}
    for name, member in family.items():
        fa = member.campaigns[0].fa
        guesses = np.array([run.extrapolated[-1] for run in member.evolutions])
        left[name] = abs(guesses - fa.measured[:, -1]).mean() / member.campaigns[0].errors("fa", "frozen").mae
    runs = {name: member.evolutions for name, member in family.items()}
    ev.figure("evolution", kernel_figures.evolution(runs), caption="The mean of eight FA runs a network.")
    ev.table(
        "extrapolation",
        {"network": list(left), "error, as a share of K(0)'s": list(left.values())},
        caption="The FA loss error at T = 50 with the kernel K(0) + t (K(1) − K(0)).",
    )
    ev.less([left["tanh, gain 1"], left["tanh, gain 2"]], 1.0, label="it beats K(0) on a smooth network")
    with ev.control("its correction with the opposite sign"):
        fa = family["tanh, gain 1"].campaigns[0].fa
        mirrored = 2 * fa.frozen[:, -1] - [run.extrapolated[-1] for run in runs["tanh, gain 1"]]
        ev.less(abs(mirrored - fa.measured[:, -1]).mean(), abs(fa.frozen - fa.measured)[:, -1].mean())


@ledger.randomized
def measurements(ev: ledger.Evidence) -> None:
    """What the diagnostic measures without forming a kernel, against explicit kernels."""
    net = Network.draw(ev.rng)
    residual = net.residual(net.start)
    for feedback in (None, net.feedback):
        found = kernels.evolution(net.problem, feedback=feedback, learning_rate=0.02, steps=10)
        path, history = net.train(feedback, 0.02, 10)
        line = [history[0] + t * (history[1] - history[0]) for t in range(11)]
        ev.close(found.extrapolated, net.product_losses(line, 0.02), rtol=1e-10, atol=0)
        images = np.array(history) @ residual
        drift = np.linalg.norm(images - images[0], axis=1) / np.linalg.norm(images[0])
        ev.close(found.drift, drift, rtol=1e-9, atol=1e-12)
        ev.close(found.gain, images @ residual / (images[0] @ residual), rtol=1e-9, atol=0)
        upper = [matrix[:-1] for matrix in net.matrices(path[-1])[1:]]
        pairs = zip(upper, feedback or upper, strict=True)
        cosines = [np.sum(w * b) / np.sqrt(np.sum(w * w) * np.sum(b * b)) for w, b in pairs]
        ev.close(found.alignment[-1], cosines, rtol=1e-9, atol=0)
        hidden = slice(-net.matrices(net.start)[-1].size)
        slope = net.residual(path[-1]) @ net.jacobian(path[-1])[:, hidden]
        direction = net.residual(path[-1]) @ net.pseudo_jacobian(path[-1], feedback or upper)[:, hidden]
        ev.close(found.hidden_share[-1], slope @ direction / (slope @ slope), rtol=1e-9, atol=0)
