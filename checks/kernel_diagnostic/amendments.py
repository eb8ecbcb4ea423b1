"""Witnesses against the paper's own wording, for the claims that had to amend it."""

import numpy as np

import ledger
from learning_dynamics import kernels


@ledger.numeric(digits=12)
def minibatch(ev: ledger.Evidence) -> None:
    """f(x) = θx at θ = 1, on the inputs 1 and 2 with zero labels. A step is linear in η, here 1."""
    inputs = np.array([1.0, 2.0])

    def moved(batch: list[int]) -> np.ndarray:
        return np.asarray(-np.mean(inputs[batch] ** 2) * inputs)

    line = kernels.Problem((kernels.Layer(np.ones((1, 1)), np.zeros(1)),), inputs[:, None], np.zeros((2, 1)))
    pushed = np.ravel(kernels.kernel_product(line, inputs[:, None])) - inputs.sum()  # less the bias's part
    ev.close([moved([0]), -pushed / 2], [[-1, -2], [-2.5, -5]], label="one sample's step, and the recursion")
    ev.close(moved([0, 1]), -pushed / 2, label="a full batch follows the recursion")
    with ev.control("the paper's wording: so does a step of SGD"):
        ev.close(moved([0]), -pushed / 2)
