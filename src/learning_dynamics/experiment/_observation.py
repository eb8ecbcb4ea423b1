"""What is measured along a run: sector errors, Schur certificates and the fresh Hessian's spectrum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from learning_dynamics import hermite
from learning_dynamics._arrays import Floats, Integers
from learning_dynamics.experiment._instance import Instance
from learning_dynamics.experiment._protocol import Optimizer, Protocol
from learning_dynamics.experiment._statistics import half_time
from learning_dynamics.experiment._training import train
from learning_dynamics.network import Parameters, forward, fresh_hessian

DEGREES = (2, 3, 4)
RANK_CUT = 1e-13  # along a run, true singular values fall below 1e-9 ‖M‖₂, and rounding leaves about 1e-16
SECTOR_FIELDS = ("rank", "lambda_plus", "rho", "ratio", "hessian_min", "own_rate", "cross_rate", "drift")


@dataclass(frozen=True)
class Spectrum:
    """The direct-weight Hessian on the probe."""

    eigenvalues: Floats  # ascending
    teacher_weights: Floats  # each eigenvector's squared weight on the teacher's coordinates
    bulk: tuple[float, float]  # the extreme eigenvalues of the orthogonal block
    marked: NDArray[np.bool_]  # outside the bulk by the protocol's margin, with its teacher weight


@dataclass(frozen=True)
class Run:
    """One optimiser on one instance. If it diverged, the records stop there."""

    steps: Integers
    errors: Floats  # one row for each of `steps`: the population error in degrees 0 to 4
    diverged: bool
    checkpoints: Integers
    sectors: dict[str, Floats]  # fields of `hermite.Sector`: a row a checkpoint, a column for each of DEGREES
    spectra: dict[int, Spectrum]  # by step

    @property
    def terminal_risk(self) -> float:
        return math.inf if self.diverged else float(self.errors[-1].sum())

    @property
    def clocks(self) -> dict[int, float]:
        """For each degree, the first record at half its initial error or below; infinity if none."""
        return {degree: half_time(self.steps, self.errors[:, degree]) for degree in DEGREES}

    @property
    def marked_modes(self) -> dict[int, int]:
        """How many modes are marked, by step."""
        return {step: int(found.marked.sum()) for step, found in self.spectra.items()}


def spectrum(theta: Parameters, instance: Instance, protocol: Protocol) -> Spectrum:
    """The fresh Hessian of `theta`, padded with zeros to the probe's dimension, on the teacher's labels.

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> spectrum(instance.student, instance, Protocol()).eigenvalues.shape  # (m + p) d
    (12,)
    """
    k, probe = theta.widths.k, instance.probe
    hessian = fresh_hessian(theta.padded(probe.shape[1]), probe, forward(instance.teacher, probe[:, :k]), k=k)
    eigenvalues, vectors = np.linalg.eigh(hessian.matrix)
    weights = np.sum(vectors[hessian.in_teacher] ** 2, axis=0)
    low, high = np.linalg.eigvalsh(hessian.orthogonal)[[0, -1]].tolist()
    outside = np.maximum(low - eigenvalues, eigenvalues - high) > protocol.margin * (high - low)
    return Spectrum(eigenvalues, weights, (low, high), outside & (weights >= protocol.teacher_weight))


def observe(
    instance: Instance,
    optimizer: Optimizer,
    protocol: Protocol,
    *,
    certificates: bool = True,
    spectra_at: Sequence[int] | None = None,
) -> Run:
    """Train and measure. Spectra cost the most: `spectra_at` picks their steps, else each checkpoint.

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> observe(instance, Optimizer(0.01, 0.01), Protocol(steps=50)).steps
    array([ 0, 10, 20, 30, 40, 50])
    """
    records = range(0, protocol.steps + 1, protocol.record_every)
    spectra_at = protocol.checkpoints if spectra_at is None else spectra_at
    if not all(step in records for step in spectra_at):
        raise ValueError(f"spectra are taken at recorded steps, which are {records}; not at {spectra_at}")
    trained = train(
        instance, optimizer, steps=protocol.steps, every=protocol.record_every, until_divergence=True
    )
    path = dict(zip(records, trained, strict=False))
    target = hermite.coefficients(instance.teacher)
    checkpoints = [step for step in protocol.checkpoints if certificates and step in path]
    sectors = [
        hermite.schur_sectors(hermite.geometry(path[step], target), cut=RANK_CUT) for step in checkpoints
    ]
    return Run(
        steps=np.array(list(path)),
        errors=np.array([hermite.sector_errors(theta, target) for theta in trained]),
        diverged=len(path) < len(records),
        checkpoints=np.array(checkpoints, dtype=int),
        sectors={
            name: np.array([[getattr(row[degree], name) for degree in DEGREES] for row in sectors])
            for name in SECTOR_FIELDS
        },
        spectra={step: spectrum(path[step], instance, protocol) for step in spectra_at if step in path},
    )


def replay(
    instance: Instance,
    protocol: Protocol,
    *,
    certificates: bool = True,
    spectra_at: Sequence[int] | None = None,
) -> dict[str, Run]:
    """`observe` both optimisers on one instance. The keys are "GD" and "Muon".

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> list(replay(instance, Protocol(steps=50)))
    ['GD', 'Muon']
    """
    return {
        name: observe(instance, optimizer, protocol, certificates=certificates, spectra_at=spectra_at)
        for name, optimizer in protocol.optimizers.items()
    }
