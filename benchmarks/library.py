"""Time every public function of `learning_dynamics`, on a small and on a large input.

Usage: python benchmarks/library.py [SUBPACKAGE ...]

Each workload makes its calls through `call`, which times them.
"""

import importlib
import inspect
import sys
import tempfile
import time
from dataclasses import replace

import jax
import numpy as np
from timing import best_of

from learning_dynamics import (
    amp,
    bbp,
    closure,
    depth,
    dmft,
    experiment,
    hermite,
    kernels,
    landscape,
    muon,
    network,
    phases,
    sparse,
    wishart,
)

rng = np.random.default_rng(2027)
normal = rng.standard_normal


def of_amp(call, large):
    n, steps = (4000, 30) if large else (200, 5)
    prior, denoiser = amp.SparsePrior(0.15), call(amp.soft_threshold, 1.4)
    design = normal((n // 2, n)) / np.sqrt(n // 2)
    observed, noise = design @ prior.signal(n, rng), {"noise_variance": 0.02, "steps": steps}
    call(amp.amp, design, observed, denoiser, steps=steps)
    call(amp.amp_state_evolution, prior, denoiser, ratio=0.5, **noise)
    call(amp.vamp, design, observed, prior, **noise)
    call(amp.vamp_state_evolution, prior, rng.uniform(1, 2, n // 2), size=n, **noise)
    coupling = normal((n, n)) / np.sqrt(2 * n)
    coupling = coupling + coupling.T
    call(amp.low_ramp, coupling, normal(n), strength=1.3, steps=steps)
    call(amp.low_ramp_state_evolution, strength=1.3, overlap=0.2, square=1, steps=steps)
    channel, start = call(amp.muon_denoiser, normal((10, n // 10))), normal((10, n // 10))
    call(amp.nonseparable_amp, coupling, channel, start, steps=steps)
    call(amp.nonseparable_state_evolution, channel, start, steps=steps, draws=50, rng=rng)


def of_bbp(call, large):
    n = 1000 if large else 30
    times = np.geomspace(1e-3, 1e3, n // 3)
    model, ensemble = (
        bbp.TransientModel(np.geomspace(0.03, 1, 10 if large else 2)),
        bbp.BetaEnsemble(a=5, alpha=3),
    )
    call(model.branch, 2.2, times)
    call(model.sample, 2.2, [1.0, 10.0], n, rng)
    call(ensemble.outlier, 7)
    call(bbp.classify, np.log, lambda t: min(1, t - 1), times)
    call(bbp.regression_flow, normal((n, n)), normal((n, 2 * n)), normal((n, 2 * n)), [0.1, 1, 10])


def of_closure(call, large):
    steps, points, d = (20, 2**15, 1000) if large else (5, 2**9, 30)
    problem = replace(call(closure.preset, "muon-third"), steps=steps)
    solution = call(closure.solve, problem, rng=rng, points=points)
    call(closure.simulate, problem, d, rng=rng)
    call(closure.train, problem, normal((8 * d, d)))
    call(closure.response, solution)
    call(closure.same_data_law, solution, steps)
    call(closure.predict, call(closure.fresh_law, solution, steps, points=points // 4))


def of_depth(call, large):
    n, d = (200_000, 64) if large else (2000, 8)
    inputs = normal((n, d))
    labels = depth.Hierarchy(np.diag([1, -1] * (d // 2)) / d**0.5, link=np.array([0, 1, 0.4]))(inputs)
    call(depth.fit_link, call(depth.recover_feature, inputs, labels), inputs, labels, degree=3)


def of_dmft(call, large):
    d, steps = (3000, 500) if large else (60, 10)
    model, sizes = dmft.Regression(ratio=3, spectrum=(2, 1, 0.3), ridge=0.1), np.full(steps, 0.2)
    call(dmft.mean_field, model, sizes)
    call(dmft.descend, model, model.sample(d, rng), sizes)
    call(dmft.replica_saddle, model)
    spectrum, times = call(dmft.power_law, d, 1.7), np.linspace(1, 200, steps)
    call(dmft.escape_rate, spectrum)
    call(dmft.phase_flow, spectrum, np.full(d, 1e-3), times)
    call(dmft.tail_error, spectrum, times)


def write_study(study, parent):
    experiment.write_study(study, tempfile.mkdtemp(dir=parent))


def of_experiment(call, large):
    sizes = (
        experiment.Sizes(k=5, samples=8192, dimension=96) if large else experiment.Sizes(k=3, dimension=12)
    )
    protocol = experiment.Protocol(steps=2000 if large else 100, gd_learning_rate=0.03)
    instance, optimizer = call(experiment.draw_instance, rng, sizes), protocol.optimizers["Muon"]
    call(experiment.train, instance, optimizer, steps=protocol.steps, every=10)
    call(experiment.spectrum, instance.student, instance, protocol)
    call(experiment.observe, instance, optimizer, protocol)
    pair = call(experiment.replay, instance, protocol)
    study = call(experiment.run_study, rng, sizes=sizes, protocol=protocol, pairs=6, sample_sizes=(300,))
    for function in (experiment.panel, experiment.geometry_table, experiment.eigenpair_table):
        call(function, pair)
    call(experiment.clock_table, study.pairs, protocol)
    call(experiment.risk_table, study)
    call(experiment.describe, sizes, protocol)
    first, second = rng.uniform(1, 9, (2, 500 if large else 12))
    call(experiment.half_time, np.arange(len(first)), first)
    call(experiment.summarize_clocks, first, horizon=8)
    call(experiment.compare_risks, first, second)
    with tempfile.TemporaryDirectory() as folder:
        call(write_study, study, folder)
        call(experiment.save_instance, f"{folder}/own.npz", instance, protocol)
        call(experiment.load_instance, f"{folder}/own.npz")


def of_hermite(call, large):
    widths = network.Widths(10, 12, 6) if large else network.Widths(3, 3, 2)
    student, teacher = widths.random(rng, scale=0.2), widths.random(rng, scale=0.2)
    call(hermite.basis, widths.k)
    call(hermite.coefficients, student)
    call(hermite.risk, student, teacher)
    call(hermite.sector_errors, student, teacher)
    call(hermite.schur_sectors, call(hermite.geometry, student, teacher))
    few = network.Widths(2, 5, 3) if large else network.Widths(1, 2, 1)
    call(hermite.truncation, few.random(rng, scale=0.3), few.random(rng, scale=0.3), link=network.TANH)
    wide = network.Widths(2000, 6, 3) if large else network.Widths(20, 2, 1)
    for function in (hermite.projected_errors, hermite.projected_geometry):
        call(function, wide.random(rng, scale=0.02), few.random(rng, scale=0.3), link=network.TANH)


def of_kernels(call, large):
    widths, samples = ((64, 256, 256, 10), 1024) if large else ((4, 8, 2), 16)
    instance = call(kernels.random_instance, rng, widths=widths, samples=samples)
    for function in (kernels.diagnose, kernels.evolution):
        call(function, instance.problem, feedback=instance.feedbacks[0])
    call(kernels.kernel_product, instance.problem, instance.problem.labels)
    call(kernels.run_campaign, [instance])


def of_landscape(call, large):
    n, draws = (60, 20_000) if large else (4, 500)
    field = landscape.SphericalField((0, 1, 0.5, 1))
    call(field.log_critical_points, n)
    call(field.conditioned_hessians, n, draws // 4, rng)
    loss = call(landscape.phase_retrieval_loss, 0.05)
    call(landscape.equator_minima, loss, ratio=5, nodes=96 if large else 32)
    losses = [landscape.CircleLosses.from_inputs(normal((5 * draws, 8, 2))) for _ in range(2)]
    starts = rng.uniform(0, 3, 5 * draws)
    call(landscape.hessian_laws, *losses, starts, step_size=0.04, steps=n, overlaps=(0.3, 0.7))


def of_muon(call, large):
    m, n = (768, 3072) if large else (5, 9)
    weights, gradient, teacher = normal((3, m, n))
    for function in (muon.power_map, muon.normalized_map, muon.descent_rate, muon.divergence):
        call(function, gradient, 0.2)
    call(muon.gram_factor, gradient @ gradient.T, columns=n)
    overlaps = [muon.Overlaps(rows @ rows.T, rows @ teacher.T) for rows in (weights, gradient)]
    call(muon.overlap_step, *overlaps, weights @ gradient.T, columns=n, learning_rate=0.1)
    for steps in (call(muon.optimizer, 0.1), call(muon.scale_by_power_map, 0.2)):
        call(steps.update, gradient, steps.init(weights))


def of_network(call, large):
    widths, n = (network.Widths(128, 16, 8), 20_000) if large else (network.Widths(6, 3, 2), 100)
    theta, x, y = widths.random(rng, scale=0.1), normal((n, widths.k)), normal(n)
    u = call(network.preactivations, theta, x)
    call(network.forward, theta, x, link=call(network.saturated_link, 2))
    call(network.layers, theta, u)
    call(network.example_derivatives, theta, u, y, loss=call(network.saturated_loss, 2))
    call(network.example_gradients, theta, u, y)
    call(network.output_derivatives, theta, x[:2])
    call(network.fresh_hessian, theta, x, y, k=3)


def of_phases(call, large):
    steps, points = (80, 4096) if large else (10, 512)
    problem = replace(call(phases.presets)["GD"], steps=steps)
    solution, times = closure.solve(problem, rng=rng, points=points, compress=True), range(0, steps + 1, 10)
    call(phases.paper_problem, 4, rng=rng)
    call(phases.sector_errors, solution, times)
    call(phases.certificate_ratios, solution, times)
    call(phases.clocks, solution)
    call(phases.follow, solution, "left")
    call(phases.column, solution)
    call(phases.rows_figure, {"GD": call(phases.rows, solution)})
    call(phases.diagram_figure, {"GD": call(phases.diagram, problem, [2, 8], rng=rng, points=points)})


def of_sparse(call, large):
    n = 20_000 if large else 400
    graphs, z = sparse.AntagonisticEnsemble(degree=5, disorder=1), np.array([0.4 + 1j, 2.5 + 1j])
    call(graphs.population, z, rng, size=n, sweeps=60)
    call(graphs.sample, n // 10, rng)
    call(sparse.cavity_step, z, normal(n), np.ones((n, 5)), np.ones((5, 2), complex), np.ones((5, 2)))


def of_wishart(call, large):
    count, p = (2000, 4) if large else (4, 2)
    atoms, teacher = normal((count, p, p)), 3 * normal((count, 2))
    atoms = atoms + atoms.mT
    law = wishart.BlockLaw(atoms, alpha=5)
    left, right = call(wishart.edges, law)
    grid = np.linspace(left, right, 100)
    call(wishart.density, law, grid)
    call(wishart.stieltjes, law, grid + 0.1j)
    call(wishart.resolvent, law, grid + 0.1j)
    call(wishart.solve, law, right + 1)
    call(wishart.gaps, law)
    edge = call(wishart.edge, law, "right")
    call(wishart.tracy_widom_scale, edge)
    call(wishart.schur_roots, edge, call(wishart.teacher_kernel, law, teacher))
    call(wishart.outliers, law, teacher, "left")
    call(wishart.sample, law, 400 if large else 30, rng)
    call(wishart.certify_edge, (4 * atoms[:30]).round().astype(int).tolist(), "right", alpha=5)


def timings(workload, large):
    """Milliseconds by function, once JAX has compiled."""
    found = {}

    def call(function, *arguments, **options):
        def run():
            return jax.block_until_ready(function(*arguments, **options))

        start = time.perf_counter()
        result = run()
        repeat = 1 if time.perf_counter() - start > 1 else 3
        found[function.__qualname__.replace(".<locals>", "")] = 1e3 * best_of(run, repeat)
        return result

    workload(call, large)
    return found


def main():
    jax.config.update("jax_enable_x64", True)
    workloads = {name[3:]: value for name, value in globals().items() if name.startswith("of_")}
    for name in sys.argv[1:] or workloads:
        small, large = (timings(workloads[name], size) for size in (False, True))
        for function in small:
            print(
                f"{name + '.' + function:<52}{small[function]:9.2f} ms {large[function]:10.2f} ms", flush=True
            )
        package = importlib.import_module(f"learning_dynamics.{name}")
        if untimed := {key for key, _ in inspect.getmembers(package, inspect.isfunction)} - small.keys():
            sys.exit(f"Not timed in {name}: {sorted(untimed)}")


if __name__ == "__main__":
    main()
