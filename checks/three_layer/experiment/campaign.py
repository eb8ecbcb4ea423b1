"""The runs that the experiment's checks share."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import ledger
from learning_dynamics import experiment

Pair = dict[str, experiment.Run]

SPECTRA_AT = (0, 100, 500, 900, 1200)
UNTUNED = experiment.Protocol(gd_learning_rate=0.02, muon_learning_rate=0.003)
EARLY_STEPS = 30  # GD often halves degree 2 within ten steps, so the first steps are each measured
AUTHORS_FILE = Path(__file__).parents[3] / "claims" / "three_layer" / "instance.npz"


@dataclass(frozen=True)
class Campaign:
    study: experiment.Study
    untuned: list[Pair]  # the same instances at other learning rates
    early: list[Pair]  # their first steps, with a certificate at every one


@ledger.shared
def campaign(rng: np.random.Generator) -> Campaign:
    study = experiment.run_study(rng, spectra_at=SPECTRA_AT)
    untuned = [experiment.replay(one, UNTUNED, certificates=False, spectra_at=()) for one in study.instances]
    close_up = replace(study.protocol, steps=EARLY_STEPS, record_every=1, checkpoint_every=1)
    early = [experiment.replay(one, close_up, spectra_at=()) for one in study.instances]
    return Campaign(study, untuned, early)


@dataclass(frozen=True)
class Published:
    sizes: experiment.Sizes
    protocol: experiment.Protocol
    pair: Pair
    twin: Pair  # from an initialisation that differs by rounding alone


@ledger.shared
def published() -> Published | None:
    """The paper's own instance, once its author has supplied it."""
    try:
        instance, protocol = experiment.load_instance(AUTHORS_FILE)
    except FileNotFoundError:
        return None
    nudged = replace(instance, student=instance.student._replace(V=instance.student.V * (1 + 1e-14)))
    return Published(
        instance.sizes, protocol, *(experiment.replay(one, protocol) for one in (instance, nudged))
    )
