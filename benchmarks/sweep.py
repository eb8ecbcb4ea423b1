"""A finer phase diagram than the ledger's, written as a figure and a table: `nox -s sweep -- --help`."""

import csv
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from learning_dynamics import phases

SIDES = ("left", "right")


def records(diagrams):
    for name, diagram in diagrams.items():
        for column in diagram.columns:
            row = {"optimiser": name, "alpha": f"{column.sample_ratio:.4g}"}
            row |= {f"clock {degree}": f"{clock:.1f}" for degree, clock in column.clocks.items()}
            for side, track in column.fresh.items():
                contacts = track.branches[0].contacts
                row[f"{side} phase"] = track.phase
                row[f"{side} detaches"] = " ".join(f"{c.time:.1f}" for c in contacts if c.detaches)
                row[f"{side} absorbed"] = " ".join(f"{c.time:.1f}" for c in contacts if not c.detaches)
            yield row


def connect(cluster):
    from distributed import Client

    return Client(threads_per_worker=1, dashboard_address=None) if cluster == "local" else Client(cluster)


@click.command(context_settings={"show_default": True})
@click.option(
    "--ratios", default=25, type=click.IntRange(2), help="Values of α, from 2 to 32 in equal ratios."
)
@click.option("--steps", default=80, type=click.IntRange(1), help="Training steps.")
@click.option("--every", default=5, type=click.IntRange(1), help="Steps between spectra.")
@click.option("--points", default=8192, help="Quadrature points: a power of two.")
@click.option("--seed", default=0, type=click.IntRange(0), help="Scrambles the points.")
@click.option("--dask", "cluster", help="A Dask scheduler's address, or `local` for this machine's cores.")
@click.option("--out", default="reports/sweep", type=click.Path(file_okay=False, path_type=Path))
def main(ratios, steps, every, points, seed, cluster, out):
    """Solve GD and Muon over α, and write diagram.png and diagram.csv."""
    out.mkdir(parents=True, exist_ok=True)
    rng, diagrams = np.random.default_rng(seed), {}
    with ExitStack() as stack:
        spread = stack.enter_context(connect(cluster)).get_executor().map if cluster else map

        def mapper(solve, alphas):
            return tqdm(spread(solve, alphas), total=len(alphas), leave=False, disable=None)

        for name, problem in phases.presets().items():
            alphas, options = (
                np.geomspace(2, 32, ratios),
                {"points": points, "every": every, "mapper": mapper},
            )
            try:
                diagrams[name] = phases.diagram(replace(problem, steps=steps), alphas, rng=rng, **options)
            except (ValueError, ArithmeticError) as error:
                raise click.ClickException(str(error)) from error
            for side in SIDES:
                found = diagrams[name].phases(side)
                for low, high in diagrams[name].boundaries(side):
                    print(f"{name}, {side} end: {found[low]} at α = {low:.3g}, {found[high]} at {high:.3g}")

    phases.diagram_figure(diagrams).savefig(out / "diagram.png", dpi=110)
    rows = list(records(diagrams))
    with (out / "diagram.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    print(f"Wrote diagram.png and diagram.csv in {out}")


if __name__ == "__main__":
    main()
