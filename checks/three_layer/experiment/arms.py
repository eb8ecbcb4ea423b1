"""That each arm of the experiment is the optimiser that it is named for, at its stated rates."""

from dataclasses import replace

import ledger
from checks.three_layer.experiment.by_definition import ARMS, STEPS, errors, trained
from checks.three_layer.experiment.campaign import campaign
from learning_dynamics import experiment

RIVALS = {
    "Muon at a = 1, which is normalised GD": ("Muon", {"exponent": 1.0}),
    "Muon at a = 1/7": ("Muon", {"exponent": 1 / 7}),
    "Muon with frozen matrices": ("Muon", {"matrix_rate": 0.0}),
    "GD at a rate 1% higher": ("GD", {"matrix_rate": 0.0808, "other_rate": 0.0808}),
}


@ledger.randomized
def as_defined(ev: ledger.Evidence) -> None:
    """The first and the last twenty steps of the recorded runs, taken again in NumPy."""
    runs = campaign()
    study, one = runs.study, runs.study.instances[-1]
    for name, arm in ARMS.items():
        run, path = study.pairs[-1][name], trained(one, arm)
        opening = [errors(one, flat) for flat in path[::10]]
        ev.close(run.errors[:3], opening, rtol=1e-7, label=f"{name}: the errors at steps 0, 10 and 20")
        ev.close(runs.early[-1][name].errors[:21:10], opening, rtol=1e-7, label=f"{name}: its close-up")
        small = replace(one, inputs=one.inputs[:256], labels=one.labels[:256])
        found = study.by_samples[256][-1][name].errors[2]
        ev.close(found, errors(one, trained(small, arm)[STEPS]), rtol=1e-7, label=f"{name}: on 256 samples")

        states = experiment.train(
            one, experiment.Optimizer(*arm), steps=1200, every=10, until_divergence=True
        )
        if len(states) == 121:  # GD diverges in about one run in 400
            ending = errors(one, trained(replace(one, student=states[-3]), arm)[STEPS])
            ev.close(run.terminal_risk, ending.sum(), rtol=1e-5, label=f"{name}: the risk at step 1,200")
    for rival, (name, changes) in RIVALS.items():
        with ev.control(rival):
            wrong = trained(one, ARMS[name]._replace(**changes))[STEPS]
            ev.close(study.pairs[-1][name].errors[2], errors(one, wrong), rtol=1e-7)
