"""The terminal risks: one optimiser against the other, and one sample size against another."""

import math
from dataclasses import asdict, dataclass, replace

import numpy as np

import ledger
from checks.three_layer.experiment.by_definition import ARMS, STEPS, errors, trained
from checks.three_layer.experiment.campaign import UNTUNED, campaign
from learning_dynamics import Floats, experiment, hermite

DOMINANCE = 3  # a ratio of risks
PAIRS = {256: 40, 1024: 100, 4096: 40}  # by sample size, with the campaign's twenty


@dataclass(frozen=True)
class Further:
    """More pairs than the campaign's twenty, of which only two risks are kept: at step 20 and at the end."""

    first: experiment.Instance
    risks: dict[tuple[int, str], Floats]  # by sample size and arm; a row for each instance


def _risks(one: experiment.Instance, rows: slice, optimizer: experiment.Optimizer) -> list[float]:
    cut = replace(one, inputs=one.inputs[rows], labels=one.labels[rows])
    path = dict(enumerate(experiment.train(cut, optimizer, steps=1200, every=STEPS, until_divergence=True)))
    return [
        hermite.sector_errors(path[record], one.teacher).sum() if record in path else math.inf
        for record in (1, 1200 // STEPS)
    ]


@ledger.shared
def further(rng: np.random.Generator) -> Further:
    sizes = experiment.Sizes(samples=4096, probe_samples=1)
    drawn = [experiment.draw_instance(stream, sizes) for stream in rng.spawn(PAIRS[1024] - 20)]
    arms = experiment.Protocol().optimizers
    risks = {
        (samples, name): np.array([_risks(one, slice(samples), optimizer) for one in drawn[: pairs - 20]])
        for samples, pairs in PAIRS.items()
        for name, optimizer in arms.items()
    }
    slow = UNTUNED.optimizers["GD"]
    risks[1024, "slow GD"] = np.array([_risks(one, slice(1024), slow) for one in drawn])
    risks[256, "GD, other samples"] = np.array(
        [_risks(one, slice(-256, None), arms["GD"]) for one in drawn[:20]]
    )
    return Further(drawn[0], risks)


def terminal_risks(samples: int, name: str) -> list[float]:
    recorded = [pair[name].terminal_risk for pair in campaign().study.by_samples[samples]]
    return [*recorded, *further().risks[samples, name][:, 1]]


def _excludes_dominance(ev: ledger.Evidence, found: experiment.Comparison) -> None:
    ev.less([1 / DOMINANCE, found.high], [found.low, DOMINANCE], label="the interval lies within (1/3, 3)")


@ledger.replay
def no_dominance(ev: ledger.Evidence) -> None:
    muon, gd = (np.array(terminal_risks(1024, name)) for name in ("Muon", "GD"))
    slow = [
        *(pair["GD"].terminal_risk for pair in campaign().untuned),
        *further().risks[1024, "slow GD"][:, 1],
    ]
    found = {
        "100 pairs": experiment.compare_risks(muon, gd),
        "the first twenty": experiment.compare_risks(muon[:20], gd[:20]),
        "GD at a quarter of its rate": experiment.compare_risks(muon, slow),
    }
    rows = [{"comparison": name} | asdict(each) for name, each in found.items()]
    ev.table("terminal-risk", rows, "Muon's terminal risk over GD's, with its 95% interval. Wins are Muon's.")
    ev.equal(len(muon), 100)
    _excludes_dominance(ev, found["100 pairs"])
    for name, factor in (("Muon", 1 / 4), ("GD", 4)):
        with ev.control(f"{name}'s risks, four times lower"):
            _excludes_dominance(ev, experiment.compare_risks(factor * muon, gd))
    with ev.control("GD at a quarter of its learning rate"):
        _excludes_dominance(ev, found["GD at a quarter of its rate"])


@ledger.replay
def sample_size(ev: ledger.Evidence) -> None:
    study, rows = campaign().study, []
    for name in ARMS:
        risks = {samples: terminal_risks(samples, name)[:40] for samples in PAIRS}
        found = experiment.compare_risks(risks[4096], risks[256], confidence=0.999)
        ev.less(found.high, 1, label=f"{name}: the 99.9% interval lies below one")
        medians = {f"{samples} samples": np.median(each) for samples, each in risks.items()}
        rows.append(
            {"optimizer": name} | medians | {"ratio": found.ratio, "low": found.low, "high": found.high}
        )
    with ev.control("256 other samples, in place of more samples"):
        other, same = (further().risks[256, name][:, 1] for name in ("GD, other samples", "GD"))
        ev.less(experiment.compare_risks(other, same, confidence=0.999).high, 1)
    caption = "Median terminal risks of forty runs, and the ratio of 4,096 samples to 256 with its interval."
    ev.table("risk-by-samples", rows, caption)
    caption = "Muon's terminal risk over GD's in twenty pairs, with its 95% interval. Wins are Muon's."
    ev.table("muon-over-gd", experiment.risk_table(study), caption)
    clocks = [
        {"samples": samples} | row
        for samples, pairs in study.by_samples.items()
        for row in experiment.clock_table(pairs, study.protocol)
    ]
    ev.table(
        "clocks", clocks, "Median clocks of twenty runs, with 95% intervals. inf means after step 1,200."
    )


@ledger.randomized
def further_pairs(ev: ledger.Evidence) -> None:
    """The further pairs' arms and sample sizes are the stated ones too."""
    found = further()
    for samples in PAIRS:
        one = replace(found.first, inputs=found.first.inputs[:samples], labels=found.first.labels[:samples])
        for name, arm in ARMS.items():
            risk = errors(one, trained(one, arm)[STEPS]).sum()
            ev.close(found.risks[samples, name][0, 0], risk, rtol=1e-7, label="the risk at step 20")
            with ev.control("the risk on another sample size"):
                ev.close(found.risks[1024, name][0, 0], risk, rtol=1e-7)
