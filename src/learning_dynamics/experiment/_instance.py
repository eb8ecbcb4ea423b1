"""One instance: all that the two optimisers share."""

from dataclasses import dataclass

import numpy as np

from learning_dynamics import hermite
from learning_dynamics._arguments import finite
from learning_dynamics._arrays import Floats
from learning_dynamics.experiment._protocol import Sizes
from learning_dynamics.network import Parameters, forward


@dataclass(frozen=True)
class Instance:
    teacher: Parameters
    student: Parameters  # at initialisation
    inputs: Floats  # n × k
    labels: Floats  # n
    probe: Floats  # fresh inputs in dimension d > k, whose first k coordinates are the teacher's

    def __post_init__(self) -> None:
        for name in ("teacher", "student"):
            try:
                object.__setattr__(self, name, getattr(self, name).as_numpy())
            except ValueError as error:
                raise ValueError(f"in the {name}, {error}") from error
        for name in ("inputs", "labels", "probe"):
            object.__setattr__(self, name, np.asarray(finite(name, getattr(self, name)), dtype=float))
        if self.inputs.ndim != 2 or self.probe.ndim != 2 or self.labels.shape != self.inputs.shape[:1]:
            raise ValueError(
                "the inputs and the probe need one sample a row, and the labels one number a row"
            )
        columns = self.teacher.widths.k, self.student.widths.k, self.inputs.shape[1]
        if len(set(columns)) > 1:
            raise ValueError(f"the teacher, the student and the inputs must share one k, but have {columns}")
        _ = self.sizes  # it checks the probe's dimension and the limits

    @property
    def sizes(self) -> Sizes:
        return Sizes(
            k=self.student.widths.k,
            student=self.student.widths[1:],
            teacher=self.teacher.widths[1:],
            samples=len(self.inputs),
            dimension=self.probe.shape[1],
            probe_samples=len(self.probe),
        )


def draw_instance(rng: np.random.Generator, sizes: Sizes | None = None) -> Instance:
    """A teacher of mean 0 and variance 1, a small student, noiseless Gaussian data and a Gaussian probe.

    Each has a stream of its own, so changing one size leaves the other draws as they were.
    `describe` gives the laws.

    >>> draw_instance(np.random.default_rng(0)).student.widths
    Widths(k=4, m=6, p=3)
    """
    sizes = sizes or Sizes()
    for_teacher, for_student, for_inputs, for_probe = rng.spawn(4)
    teacher = _teacher(for_teacher, sizes.k, *sizes.teacher)
    inputs = for_inputs.normal(size=(sizes.samples, sizes.k))
    probe = for_probe.normal(size=(sizes.probe_samples, sizes.dimension))
    student = _student(for_student, sizes.k, *sizes.student)
    return Instance(teacher, student, inputs, forward(teacher, inputs), probe)


def _unit_rows(rng: np.random.Generator, rows: int, columns: int) -> Floats:
    matrix = rng.normal(size=(rows, columns))
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True))


def _teacher(rng: np.random.Generator, k: int, m: int, p: int) -> Parameters:
    left, _, right = np.linalg.svd(rng.normal(size=(m, k)), full_matrices=False)
    raw = Parameters(
        V=left @ right,
        b=0.3 * rng.normal(size=m),
        U=0.5 * rng.normal(size=(p, k)) / np.sqrt(k),
        A=_unit_rows(rng, p, m) / np.sqrt(2),
        c=0.2 * rng.normal(size=p),
        alpha=rng.normal(size=m) / 2,
        beta=(-1.0) ** np.arange(p) / 4,
        a0=0.0,
    )
    coefficients = hermite.coefficients(raw)
    deviation = np.sqrt(hermite.basis(k).weights[1:] @ coefficients[1:] ** 2)
    return raw._replace(
        alpha=raw.alpha / deviation, beta=raw.beta / deviation, a0=-coefficients[0] / deviation
    )


def _student(rng: np.random.Generator, k: int, m: int, p: int) -> Parameters:
    return Parameters(
        V=_unit_rows(rng, m, k),
        b=0.1 * rng.normal(size=m),
        U=0.3 * rng.normal(size=(p, k)) / np.sqrt(k),
        A=0.3 * rng.normal(size=(p, m)) / np.sqrt(m),
        c=0.1 * rng.normal(size=p),
        alpha=0.05 * rng.normal(size=m),
        beta=0.05 * rng.normal(size=p),
        a0=0.0,
    )
