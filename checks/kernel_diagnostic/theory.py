"""The kernels, the residual recursion and the order of its errors."""

import numpy as np

import ledger
from checks.kernel_diagnostic import jet
from checks.kernel_diagnostic.explicit import Network
from learning_dynamics import kernels


@ledger.randomized
def bp_gram(ev: ledger.Evidence) -> None:
    for _ in range(10):
        net = Network.draw(ev.rng)
        kernel, jacobian = net.library_kernel(None), net.jacobian(net.start)
        ev.close(kernel, jacobian @ jacobian.T, rtol=1e-11, atol=1e-12, label="K = J Jᵀ")
        ev.close(kernel.T.copy(), kernel, rtol=1e-11, atol=1e-12, label="symmetric")
        squares = np.linalg.svdvals(jacobian)[::-1] ** 2
        ev.close(np.linalg.eigvalsh(kernel), squares, rtol=1e-9, atol=1e-12, label="eigenvalues are squares")
        with ev.control("the kernel of feedback alignment is symmetric too"):
            cross = net.library_kernel(net.feedback)
            ev.close(cross.T.copy(), cross, rtol=1e-11, atol=1e-12)


@ledger.randomized
def fa_cross(ev: ledger.Evidence) -> None:
    for _ in range(10):
        net = Network.draw(ev.rng)
        jacobian, pseudo = net.jacobian(net.start), net.pseudo_jacobian(net.start, net.feedback)
        kernel = net.library_kernel(net.feedback)
        ev.close(kernel, jacobian @ pseudo.T, rtol=1e-11, atol=1e-12, label="K = J J̃ᵀ")
        aligned = net.library_kernel([np.asarray(layer.weight) for layer in net.problem.layers[1:]])
        ev.close(aligned, jacobian @ jacobian.T, rtol=1e-11, atol=1e-12, label="aligned feedback gives J Jᵀ")
        with ev.control("the factors in the other order"):
            ev.close(kernel, pseudo @ jacobian.T, rtol=1e-11, atol=1e-12)


@ledger.randomized
def recursion_remainder(ev: ledger.Evidence) -> None:
    """On a real network, the remainder over η² tends to D²f[d, d]/2, where the step is ηd."""
    eta, h = 1e-5, 1e-5
    for _ in range(5):
        net = Network.draw(ev.rng)
        theta, residual = net.start, net.residual(net.start)
        rules = [(None, net.jacobian(theta)), (net.feedback, net.pseudo_jacobian(theta, net.feedback))]
        for feedback, backward in rules:
            d = -backward.T @ residual / net.samples
            pushed = net.library_kernel(feedback) @ residual / net.samples
            remainder = net.residual(theta + eta * d) - (residual - eta * pushed)
            curvature = (net.jacobian(theta + h * d) - net.jacobian(theta - h * d)) @ d / (2 * h)
            ev.close(remainder / eta**2, curvature / 2, rtol=0, atol=2e-3 * abs(curvature).max())
            with ev.control("the recursion without its 1/N"):
                wrong = net.residual(theta + eta * d) - (residual - eta * net.samples * pushed)
                ev.close(wrong / eta**2, curvature / 2, rtol=0, atol=2e-3 * abs(curvature).max())


@ledger.symbolic
def ratio_series(ev: ledger.Evidence) -> None:
    step = jet.times_eta(jet.JACOBIAN.T @ jet.RESIDUAL)
    q = jet.RESIDUAL @ (jet.HESSIAN @ step @ step)
    for steps in (1, 2, 3, 5, 10, 25, 50):
        frozen, varying = jet.loss_errors(steps)
        ev.equal(varying, -steps * q / 2, label="the K(t) error is −Tq/2")
        ev.equal(frozen, (2 * steps - 1) * varying, label="the K(0) error is 2T − 1 times that")
    with ev.control("the same ratio under feedback alignment"):
        frozen, varying = jet.loss_errors(5, aligned=False)
        ev.equal(frozen, 9 * varying)


@ledger.randomized
def ratio_measured(ev: ledger.Evidence) -> None:
    """At the paper's size. The median is over instances, as q can be near zero in any one."""
    horizons = np.array([5, 10, 25, 50])
    runs = [kernels.diagnose(kernels.random_instance(ev.rng).problem, learning_rate=1e-5) for _ in range(7)]
    ratios = [(run.frozen - run.measured)[horizons] / (run.varying - run.measured)[horizons] for run in runs]
    median = np.median(ratios, axis=0)
    ev.table("error-ratio", {"T": horizons, "2T − 1": 2 * horizons - 1, "measured": median})
    ev.close(median, 2.0 * horizons - 1, rtol=5e-3, atol=0)
    with ev.control("a ratio of 2T"):
        ev.close(median, 2.0 * horizons, rtol=5e-3, atol=0)


@ledger.randomized
def finite_time(ev: ledger.Evidence) -> None:
    net = Network.draw(ev.rng)
    for feedback in (None, net.feedback):
        path, history = net.train(feedback, 0.02, 20)
        run = kernels.diagnose(net.problem, feedback=feedback, learning_rate=0.02, steps=20)
        ev.close(run.measured, [net.loss(net.residual(theta)) for theta in path], rtol=1e-11, atol=0)
        ev.close(run.varying, net.product_losses(history, 0.02), rtol=1e-11, atol=0, label="K(t) product")
        ev.close(run.frozen, net.product_losses(history[:1] * 21, 0.02), rtol=1e-11, atol=0, label="K(0)")
    # The same span of time, ηT = 0.4, in steps sixteen times smaller.
    coarse, fine = (kernels.diagnose(net.problem, learning_rate=0.4 / n, steps=n) for n in (20, 320))
    ev.less(abs(fine.varying - fine.measured).max(), abs(coarse.varying - coarse.measured).max() / 8)
    with ev.control("the frozen kernel converges too"):
        ev.less(abs(fine.frozen - fine.measured).max(), abs(coarse.frozen - coarse.measured).max() / 8)
