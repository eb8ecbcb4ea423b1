"""The phase diagram from the theory, against simulating it to the same error.

The diagram is the teacher weight of the outermost mode at both ends of the fresh Hessian, under GD at four α
and nine times. An error is a root mean square over those entries, from the theory on 2^15 points.
The mean of R runs has squared error bias² + variance/R. Both terms and the time of a run are measured at each
dimension, and simulation gets the cheapest choice that reaches the theory's error. Times are CPU times.
"""

import math
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from learning_dynamics import closure, phases

sys.path.insert(0, str(Path(__file__).parents[1]))
from checks.three_layer.phases.networks import WEIGHT, outermost_modes, probe

PROBLEM = phases.presets()["GD"]
RATIOS = (2, 4, 8, 16)
TIMES = range(0, 81, 10)
RUNS = {100: 6, 200: 4, 400: 3, 800: 2}


def predicted(points, rng):
    diagram = phases.diagram(PROBLEM, RATIOS, rng=rng, points=points, contacts=False)
    return np.stack([diagram.weights("left"), diagram.weights("right")], axis=-1)


def simulated(dimension, rng):
    """Each Hessian is formed in single precision, and only its two outermost modes are found, by Lanczos."""
    weights = []
    for alpha in RATIOS:
        run = closure.simulate(replace(PROBLEM, sample_ratio=alpha), dimension, rng=rng)
        inputs = probe(run, rng)
        weights.append([outermost_modes(run, t, inputs)[:, WEIGHT] for t in TIMES])
    return np.array(weights)


def repeated(action, size, times, rng):
    """The results, and the mean CPU time of one."""
    start = time.process_time()
    results = np.array([action(size, rng) for _ in range(times)])
    return results, (time.process_time() - start) / times


def main():
    rng = np.random.default_rng(0)
    reference = predicted(2**15, rng)

    rivals = []
    for d, count in RUNS.items():
        runs, seconds = repeated(simulated, d, count, rng)
        variance = runs.var(axis=0, ddof=1).mean()
        squared_bias = max(0, np.mean((runs.mean(axis=0) - reference) ** 2) - variance / count)
        rivals.append((d, squared_bias, variance, seconds))
        print(f"d = {d}: {seconds:.2f} s a run, spread {variance**0.5:.3f}, bias {squared_bias**0.5:.3f}")

    for points in (1024, 4096):
        diagrams, ours = repeated(predicted, points, 4, rng)
        target = np.mean((diagrams - reference) ** 2)
        print(f"theory on {points} points: error {target**0.5:.3f} in {ours:.2f} s")
        enough = [
            (runs * seconds, runs, d)
            for d, squared_bias, variance, seconds in rivals
            if target > squared_bias and (runs := math.ceil(variance / (target - squared_bias)))
        ]
        if enough:
            theirs, runs, d = min(enough)
            print(f"  simulation: {runs} runs at d = {d} in {theirs:.0f} s, ratio {theirs / ours:.0f}")
        else:
            d, _, variance, seconds = rivals[-1]
            least = math.ceil(variance / target) * seconds
            print(f"  simulation: too biased at every d. With no bias, d = {d} would take {least:.0f} s,")
            print(f"  so the ratio is above {least / ours:.0f}")


if __name__ == "__main__":
    main()
