"""The whole experiment in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learning_dynamics._arguments import counts
from learning_dynamics.experiment._instance import Instance, draw_instance
from learning_dynamics.experiment._observation import Run, replay
from learning_dynamics.experiment._protocol import Protocol, Sizes
from learning_dynamics.experiment._statistics import MAX_RUNS

Pair = dict[str, Run]


@dataclass(frozen=True)
class Study:
    protocol: Protocol
    instances: list[Instance]
    pairs: list[
        Pair
    ]  # one for each instance, with certificates. The first has a spectrum at every checkpoint.
    by_samples: dict[int, list[Pair]]  # the same teachers and initialisations, at each sample size


def run_study(
    rng: np.random.Generator,
    *,
    sizes: Sizes | None = None,
    protocol: Protocol | None = None,
    pairs: int = 20,
    sample_sizes: Sequence[int] = (256, 1024, 4096),
    spectra_at: Sequence[int] = (),
) -> Study:
    """Train GD and Muon on `pairs` instances, and again at each of `sample_sizes`, on nested samples.

    The first pair is measured in full, for the figure. The others have spectra only at `spectra_at`.

    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> rng, protocol = np.random.default_rng(0), experiment.Protocol(steps=50)
    >>> study = experiment.run_study(rng, sizes=sizes, protocol=protocol, pairs=3, sample_sizes=[64])
    >>> len(study.pairs)
    3
    """
    sizes, protocol = sizes or Sizes(), protocol or Protocol()
    counts(pairs=pairs, **{f"sample_sizes[{i}]": n for i, n in enumerate(sample_sizes)})
    if pairs > MAX_RUNS:
        raise ValueError(f"a study holds at most {MAX_RUNS} pairs, not {pairs}; run several")
    distinct_sizes = sorted({sizes.samples, *sample_sizes})
    drawn = [draw_instance(stream, replace(sizes, samples=distinct_sizes[-1])) for stream in rng.spawn(pairs)]

    def cut(samples: int) -> list[Instance]:
        return [replace(one, inputs=one.inputs[:samples], labels=one.labels[:samples]) for one in drawn]

    instances = cut(sizes.samples)
    main = [replay(one, protocol, spectra_at=spectra_at if i else None) for i, one in enumerate(instances)]
    by_samples = {
        n: main
        if n == sizes.samples
        else [replay(one, protocol, certificates=False, spectra_at=()) for one in cut(n)]
        for n in distinct_sizes
    }
    return Study(protocol, instances, main, by_samples)
