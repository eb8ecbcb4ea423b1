"""The paper's own network, approached by raising the scale at which its link and loss saturate.

For each scale, the theory is solved on two numbers of quadrature points, and networks are trained at two
dimensions. A prediction converges if it settles as both the scale and the points grow.
"""

import math

import numpy as np

from learning_dynamics import DivergenceError, closure, phases

SCALES = (1, 2, 4, 8, 16, 64, math.inf)
POINTS = (4096, 16384)
DIMENSIONS = (100, 400)
RUNS = 3
TIMES = (10, 60)


def listed(values):
    return " ".join(f"{value:.3g}" for value in np.ravel(values))


def sectors(trajectory):
    return phases.sector_errors(trajectory, TIMES)


def theory(problem, points, rng):
    solution = closure.solve(problem, rng=rng, points=points, compress=True)
    print(f"  {points} points: errors {listed(sectors(solution))}")
    print(f"    clocks {listed(list(phases.clocks(solution).values()))}")
    if points == POINTS[0]:
        print(f"    ratios at step {TIMES[0]} {listed(phases.certificate_ratios(solution, TIMES[:1]))}")
    law = closure.fresh_law(solution, TIMES[0], points=points)
    for side in ("left", "right"):
        end = closure.predict(law, side, limit=1, rare=True, tolerance=1e-5)
        print(
            f"    {side} edge at step {TIMES[0]}: {end.edge:.3g}, with rare blocks {end.far_edge:.3g};"
            f" teacher weight beyond it {listed(end.overlaps) or 'none'}"
        )


def runs(problem, dimension, rng):
    finished = []
    for _ in range(RUNS):
        try:
            finished.append(sectors(closure.simulate(problem, dimension, rng=rng)))
        except DivergenceError:
            continue
    errors = f", errors {listed(np.mean(finished, axis=0))}" if finished else ""
    print(f"  d = {dimension}: {len(finished)} of {RUNS} runs did not diverge{errors}")


def main():
    print(f"Errors are of degrees {phases.DEGREES}, at each of the steps {TIMES}.")
    for scale in SCALES:
        print(f"scale {scale}", flush=True)
        problem, rng = phases.paper_problem(scale, rng=np.random.default_rng(0)), np.random.default_rng(1)
        for points in POINTS:
            try:
                theory(problem, points, rng)
            except ArithmeticError as error:
                print(f"  {points} points: {error}")
        for dimension in DIMENSIONS:
            runs(problem, dimension, rng)


if __name__ == "__main__":
    main()
