"""The numbers that the paper reports for its one instance.

With the author's file they are reproduced or refuted. Without it, they are placed among the replays.
"""

import math
from collections.abc import Callable

import numpy as np

import ledger
from checks.three_layer.experiment.campaign import UNTUNED, Pair, campaign, published
from learning_dynamics import experiment

HORIZON = 1200
Measure = Callable[[Pair], dict[str, float]]


def _judge(ev: ledger.Evidence, measure: Measure, exhibit: Callable[[Pair], None] | None = None) -> None:
    own = published()
    pairs = [own.pair] if own else campaign().study.pairs
    if exhibit:
        exhibit(pairs[0])
    if own is None:
        measured = [measure(pair) for pair in pairs]
        for name in measured[0]:
            ev.ranges(name, [values[name] for values in measured])
        return
    if own.protocol.steps < HORIZON:
        ev.inconclusive(f"The instance file stops at step {own.protocol.steps}, and the paper at {HORIZON}.")
    twin, fragile = measure(own.twin), []
    for name, value in measure(own.pair).items():
        if math.isclose(value, twin[name], rel_tol=1e-3):
            ev.reproduces(name, f">{HORIZON}" if value == math.inf else value)
        else:
            fragile.append(f"{name} ({value:g} or {twin[name]:g})")
    if fragile:
        ev.inconclusive(f"Rounding alone changes {', '.join(fragile)} on this instance.")


def _clocks(name: str) -> Measure:
    return lambda pair: {f"degree{degree}": clock for degree, clock in pair[name].clocks.items()}


def _modes(run: experiment.Run, first: int) -> list[float]:
    """The counts from step `first` on. A run that diverged before then has no finite count."""
    return [count for step, count in run.marked_modes.items() if step >= first] or [math.inf]


def _show_typical(ev: ledger.Evidence, name: str, features: dict[str, Callable[[Pair], object]]) -> None:
    if published() is None:
        pairs = campaign().study.pairs
        counts = [
            f"{sum(bool(holds(pair)) for pair in pairs)} of {len(pairs)}" for holds in features.values()
        ]
        ev.table(f"typical-{name}", {"in the paper's instance": list(features), "replays like it": counts})


@ledger.replay
def gd_clocks(ev: ledger.Evidence) -> None:
    own = published()
    sizes, protocol = (own.sizes, own.protocol) if own else (experiment.Sizes(), campaign().study.protocol)
    caption = "The author's instance." if own else "The first replay. It is not the paper's instance."
    _judge(ev, _clocks("GD"), lambda pair: ev.figure("panel", experiment.panel(pair), caption=caption))
    ev.attach("protocol.md", experiment.describe(sizes, protocol), caption="Every setting and threshold.")
    _show_typical(
        ev,
        "clocks",
        {
            "degree 2 is halved first": lambda p: (
                p["GD"].clocks[2] < min(p["GD"].clocks[3], p["GD"].clocks[4])
            ),
            "the order is 2, 3, 4": lambda p: p["GD"].clocks[2] < p["GD"].clocks[3] < p["GD"].clocks[4],
            "degree 4 is never halved": lambda p: p["GD"].clocks[4] == math.inf,
        },
    )


@ledger.replay
def muon_clocks(ev: ledger.Evidence) -> None:
    _judge(ev, _clocks("Muon"))
    if published() is None:
        runs = campaign()
        rows = [
            {"GD rate": protocol.gd_learning_rate, "Muon rate": protocol.muon_learning_rate}
            | {f"degree {r}": sum(p["Muon"].clocks[r] < p["GD"].clocks[r] for p in pairs) for r in (2, 3, 4)}
            for protocol, pairs in ((runs.study.protocol, runs.study.pairs), (UNTUNED, runs.untuned))
        ]
        ev.table("muon-earlier", rows, caption="In how many of twenty pairs Muon's clock is the earlier.")


@ledger.replay
def ratios(ev: ledger.Evidence) -> None:
    def largest(pair: Pair) -> dict[str, float]:
        return {
            f"{name.lower()}_degree2": np.nanmax(run.sectors["ratio"][:, 0]) for name, run in pair.items()
        }

    def uncertified(pair: Pair, columns: slice) -> bool:
        return not any((run.sectors["ratio"][:, columns] >= 1).any() for run in pair.values())

    caption = "The sectors at each checkpoint of the figure's instance."
    _judge(ev, largest, lambda pair: ev.table("sector-geometry", experiment.geometry_table(pair), caption))
    if own := published():
        for run in own.pair.values():
            ratio = run.sectors["ratio"]
            ev.less(ratio[run.sectors["rank"] > 0], 1.0, label="every ratio is below one")
            ev.less(np.nanmax(ratio[:, 1:]), np.nanmax(ratio[:, 0]), label="the largest is at degree 2")
    _show_typical(
        ev,
        "ratios",
        {
            "every ratio is below one": lambda pair: uncertified(pair, slice(None)),
            "those of degrees 3 and 4 are": lambda pair: uncertified(pair, slice(1, None)),
        },
    )


@ledger.replay
def gd_modes(ev: ledger.Evidence) -> None:
    caption = "Every eigenvalue in the figure, for both optimisers."
    _judge(
        ev,
        lambda pair: {"initial": pair["GD"].marked_modes[0], "most_after_850": max(_modes(pair["GD"], 851))},
        lambda pair: ev.table("eigenpairs", experiment.eigenpair_table(pair), caption),
    )


@ledger.replay
def muon_modes(ev: ledger.Evidence) -> None:
    def extremes(pair: Pair) -> dict[str, float]:
        counts = _modes(pair["Muon"], 100)
        return {"fewest_from_100": min(counts), "most_from_100": max(counts)}

    _judge(ev, extremes)
    _show_typical(
        ev, "modes", {"Muon has exactly two from step 100": lambda p: set(_modes(p["Muon"], 100)) == {2}}
    )


def contrasts(pair: Pair) -> bool:
    """Whether GD loses all its marked modes after step 850, while Muon keeps some from step 100."""
    return max(_modes(pair["GD"], 851)) == 0 < min(_modes(pair["Muon"], 100))


@ledger.replay
def separation(ev: ledger.Evidence) -> None:
    _judge(ev, lambda p: {"muon_less_gd": min(_modes(p["Muon"], 100)) - max(_modes(p["GD"], 851))})
    _show_typical(ev, "contrast", {"GD loses all its modes, and Muon keeps some": contrasts})
