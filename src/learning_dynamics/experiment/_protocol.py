"""Every setting of the experiment. The paper publishes none, so the defaults are a reconstruction."""

import math
from dataclasses import dataclass

from learning_dynamics._arguments import counts

MAX_HESSIAN_SIZE = 5_000  # (m + p)·d: one dense eigendecomposition then takes about half a minute


@dataclass(frozen=True, kw_only=True)
class Sizes:
    """The shape of an instance."""

    k: int = 4  # teacher coordinates, on which both networks act
    student: tuple[int, int] = (6, 3)  # hidden widths (m, p)
    teacher: tuple[int, int] = (4, 2)
    samples: int = 1024  # reused at every step
    dimension: int = 48  # d, of the probe
    probe_samples: int = 1024

    def __post_init__(self) -> None:
        counts(k=self.k, samples=self.samples, probe_samples=self.probe_samples)
        counts(student_m=self.student[0], student_p=self.student[1], dimension=self.dimension)
        counts(teacher_m=self.teacher[0], teacher_p=self.teacher[1])
        if self.dimension <= self.k:
            raise ValueError(f"the probe's dimension is {self.dimension}; it must exceed k = {self.k}")
        if sum(self.student) * self.dimension > MAX_HESSIAN_SIZE:
            raise ValueError(f"the Hessian's size (m + p)·d is over {MAX_HESSIAN_SIZE}; lower the dimension")


@dataclass(frozen=True)
class Optimizer:
    """GD if `exponent` is None. Otherwise Muon, which steps V, U and A along Φ_a, a = `exponent`."""

    learning_rate: float  # of the matrices V, U and A
    other_learning_rate: float  # of b, c, alpha, beta and a0, which always take gradient steps
    exponent: float | None = None

    def __post_init__(self) -> None:
        if not all(0 <= value < math.inf for value in (*self.rates, self.exponent or 0)):
            raise ValueError(f"learning rates and the exponent must be finite and at least 0, unlike {self}")

    @property
    def rates(self) -> tuple[float, float]:
        return self.learning_rate, self.other_learning_rate


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How an instance is trained and measured."""

    gd_learning_rate: float = 0.08
    muon_learning_rate: float = 0.001
    muon_other_learning_rate: float = 0.02
    muon_exponent: float = 0.0
    steps: int = 1200
    record_every: int = 10  # steps between sector errors
    checkpoint_every: int = 50  # steps between certificates, and between spectra
    margin: float = 0.02  # a marked mode lies outside the bulk by more than this share of its width
    teacher_weight: float = 0.5  # and has at least this much squared weight on the teacher's coordinates

    def __post_init__(self) -> None:
        counts(steps=self.steps, record_every=self.record_every, checkpoint_every=self.checkpoint_every)
        if self.steps % self.checkpoint_every or self.checkpoint_every % self.record_every:
            raise ValueError(
                f"record_every ({self.record_every}) must divide checkpoint_every ({self.checkpoint_every}), "
                f"which must divide steps ({self.steps})"
            )
        if not (0 <= self.margin < math.inf and 0 <= self.teacher_weight <= 1):
            raise ValueError("the margin must be at least 0, and the teacher weight between 0 and 1")
        _ = self.optimizers  # they check the learning rates

    @property
    def optimizers(self) -> dict[str, Optimizer]:
        return {
            "GD": Optimizer(self.gd_learning_rate, self.gd_learning_rate),
            "Muon": Optimizer(self.muon_learning_rate, self.muon_other_learning_rate, self.muon_exponent),
        }

    @property
    def checkpoints(self) -> range:
        return range(0, self.steps + 1, self.checkpoint_every)
