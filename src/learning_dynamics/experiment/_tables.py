"""A study as tables, which are lists of rows, and as files."""

import csv
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from learning_dynamics.experiment._description import describe
from learning_dynamics.experiment._figures import panel
from learning_dynamics.experiment._instance_file import save_instance
from learning_dynamics.experiment._observation import DEGREES
from learning_dynamics.experiment._protocol import Protocol
from learning_dynamics.experiment._statistics import compare_risks, summarize_clocks
from learning_dynamics.experiment._study import Pair, Study

Table = list[dict[str, Any]]


def geometry_table(pair: Pair) -> Table:
    """Each sector at each checkpoint. `hermite.Sector` defines the columns.

    >>> import numpy as np
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> protocol = experiment.Protocol(steps=50)
    >>> pair = experiment.replay(instance, protocol)
    >>> len(geometry_table(pair))  # two optimisers, two checkpoints and three degrees
    12
    """
    return [
        {"optimizer": name, "step": int(step), "degree": degree}
        | {field: float(values[row, column]) for field, values in run.sectors.items()}
        for name, run in pair.items()
        for row, step in enumerate(run.checkpoints)
        for column, degree in enumerate(DEGREES)
    ]


def eigenpair_table(pair: Pair) -> Table:
    """Every eigenvalue of every spectrum, with its teacher weight.

    >>> import numpy as np
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> protocol = experiment.Protocol(steps=50)
    >>> pair = experiment.replay(instance, protocol)
    >>> len(eigenpair_table(pair))  # two optimisers, two checkpoints and 12 modes
    48
    """
    return [
        {
            "optimizer": name,
            "step": step,
            "eigenvalue": value,
            "teacher_weight": weight,
            "marked": int(marked),
        }
        for name, run in pair.items()
        for step, found in run.spectra.items()
        for value, weight, marked in zip(
            found.eigenvalues.tolist(), found.teacher_weights.tolist(), found.marked, strict=True
        )
    ]


def clock_table(pairs: Sequence[Pair], protocol: Protocol) -> Table:
    """Each optimiser's censored clock in each degree. `ClockSummary` defines the columns.

    >>> import numpy as np
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> instance = experiment.draw_instance(np.random.default_rng(0), sizes)
    >>> protocol = experiment.Protocol(steps=50)
    >>> pair = experiment.replay(instance, protocol)
    >>> len(clock_table([pair], protocol))  # two optimisers, and three degrees
    6
    """
    return [
        {"optimizer": name, "degree": degree}
        | asdict(summarize_clocks([pair[name].clocks[degree] for pair in pairs], horizon=protocol.steps))
        for name in protocol.optimizers
        for degree in DEGREES
    ]


def risk_table(study: Study) -> Table:
    """Muon's terminal risk against GD's, at each sample size. `Comparison` defines the columns.

    >>> import numpy as np
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> rng, protocol = np.random.default_rng(0), experiment.Protocol(steps=50)
    >>> study = experiment.run_study(rng, sizes=sizes, protocol=protocol, pairs=3, sample_sizes=[64])
    >>> [row["samples"] for row in risk_table(study)]
    [64]
    """
    return [
        {"samples": samples, "diverged": sum(run.diverged for pair in pairs for run in pair.values())}
        | asdict(compare_risks(*([pair[name].terminal_risk for pair in pairs] for name in ("Muon", "GD"))))
        for samples, pairs in study.by_samples.items()
    ]


def write_study(study: Study, folder: str | PathLike[str]) -> None:
    """Write the figure, its instance, four tables and the protocol into a new or empty `folder`.

    >>> import tempfile
    >>> import numpy as np
    >>> from learning_dynamics import experiment
    >>> sizes = experiment.Sizes(k=2, student=(2, 1), teacher=(2, 1), samples=64, dimension=4)
    >>> rng, protocol = np.random.default_rng(0), experiment.Protocol(steps=50)
    >>> study = experiment.run_study(rng, sizes=sizes, protocol=protocol, pairs=3, sample_sizes=[64])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_study(study, Path(folder))
    ...     len(list(Path(folder).glob("*.csv")))
    4
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty; name a new folder, so that no earlier study is lost")
    tables = {
        "geometry": geometry_table(study.pairs[0]),
        "eigenpairs": eigenpair_table(study.pairs[0]),
        "risks": risk_table(study),
        "clocks": [
            {"samples": samples} | row
            for samples, pairs in study.by_samples.items()
            for row in clock_table(pairs, study.protocol)
        ],
    }
    for name, rows in tables.items():
        with open(folder / f"{name}.csv", "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    (folder / "protocol.md").write_text(describe(study.instances[0].sizes, study.protocol), encoding="utf-8")
    save_instance(folder / "instance.npz", study.instances[0], study.protocol)
    panel(study.pairs[0]).savefig(folder / "figure.pdf")
