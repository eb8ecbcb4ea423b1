"""The protocol in words."""

from dataclasses import asdict

from learning_dynamics.experiment._protocol import Protocol, Sizes

_TEXT = """\
# Protocol

## The instance

Both optimisers share one teacher, one initialisation, one sample and one probe.

- The networks act on k = {k} coordinates. The hidden widths (m, p) are {student} for the student and
  {teacher} for the teacher.
- The sample has {samples} points, and is reused at every step.
- The probe has {probe_samples} fresh points in dimension {dimension}. It serves both optimisers at all times.

Unless the instance comes from a file, its four parts are drawn from separate streams, as follows.
N is a standard normal draw.

- Teacher: V has random orthonormal rows (columns, if m > k), and A has random rows of norm 1/√2;
  b = 0.3 N, U = 0.5 N/√k, c = 0.2 N, α = N/2 and β = (¼, −¼, …). The output is then shifted and scaled to
  mean 0 and variance 1.
- Student: V has random unit rows; b, c = 0.1 N; U = 0.3 N/√k; A = 0.3 N/√m; α, β = 0.05 N; a₀ = 0.
- The sample and the probe are standard normal, and their labels are the teacher's, without noise.

## Training

The loss is half the mean squared error, for {steps} full-batch steps without momentum.

- GD has learning rate {gd_learning_rate}.
- Muon steps V, U and A by {muon_learning_rate} Φ_a(G), with a = {muon_exponent}. The other parameters
  take gradient steps at rate {muon_other_learning_rate}.
- A run has diverged, and stops, once a parameter passes 10⁶. Its terminal risk is infinite.

## Measurements

- Row A, every {record_every} steps: the exact population error in each Hermite degree. A degree's clock is
  the first record at or below half its initial error. With no such record, the clock is censored.
- Row B, every {checkpoint_every} steps: the ratio λ⁺(S_r)/ρ_r, for r = 2, 3 and 4.
- Row C, at the same steps: the Hessian in V and U on the probe, with the weights padded by zeros. The bulk
  spans the spectrum of its block off the teacher's coordinates. A mode is marked if it lies outside the bulk
  by more than {margin} of the bulk's width, and has at least {teacher_weight} of its squared weight
  on the teacher's coordinates.

## Statistics

Intervals are at 95%. A median clock's comes from order statistics, and counts a censored run as later than
every other. Terminal risks are compared by Wilcoxon's signed-rank test on the logarithms of their ratios,
with the Hodges–Lehmann interval.
"""


def describe(sizes: Sizes, protocol: Protocol) -> str:
    """The protocol, as Markdown.

    >>> "1200" in describe(Sizes(), Protocol()).replace(",", "")
    True
    """
    return _TEXT.format(**asdict(sizes), **asdict(protocol))
