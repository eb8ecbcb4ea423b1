"""The experiment written out in NumPy from its definitions. It calls none of the library's numerics."""

from typing import NamedTuple

import numpy as np

from checks.three_layer.geometry.instances import Instance
from checks.three_layer.geometry.routes.definition import LINKS, backpropagated, output, unpack
from checks.three_layer.geometry.routes.nodal import Nodal
from learning_dynamics import Floats, experiment

STEPS = 20  # Muon amplifies rounding, so trajectories are compared only this far


class Arm(NamedTuple):
    matrix_rate: float  # of V, U and A
    other_rate: float
    exponent: float | None  # None is GD


ARMS = {"GD": Arm(0.08, 0.08, None), "Muon": Arm(0.001, 0.02, 0.0)}


def trained(one: experiment.Instance, arm: Arm, omega: float = 0.0) -> list[Floats]:
    """B ← B − η Φ_a(G − Σ_{s<t} Ω(t, s) ΔB^s), with Ω(t, s) = `omega`/2^(t − s), as flat vectors."""
    widths, path = one.student.widths, [one.student.flatten()]
    for t in range(STEPS):
        residual = output(path[t], widths, one.inputs) - one.labels
        gradient = residual @ backpropagated(path[t], widths, one.inputs, LINKS["quadratic"]) / len(residual)
        memory = sum(omega / 2 ** (t - s) * (path[s + 1] - path[s]) for s in range(t))
        step = arm.other_rate * gradient
        for name in ("V", "U", "A"):
            g = getattr(unpack(gradient - memory, widths), name)
            if arm.exponent is not None:
                u, sigma, vt = np.linalg.svd(g, full_matrices=False)
                g = u * sigma**arm.exponent @ vt
                g = g / np.sqrt(np.mean(g**2))
            getattr(unpack(step, widths), name)[:] = arm.matrix_rate * g  # a view of `step`
        path.append(path[t] - step)
    return path


def at_nodes(one: experiment.Instance, flat: Floats) -> Nodal:
    teacher = tuple(one.teacher.flatten().tolist())
    return Nodal(Instance(one.student.widths, tuple(flat.tolist()), one.teacher.widths, teacher))


def errors(one: experiment.Instance, flat: Floats) -> Floats:
    """The population error in degrees 0 to 4, by quadrature."""
    route = at_nodes(one, flat)
    return np.asarray(np.bincount(route.degrees, (route.orthonormal @ route.residual) ** 2 / 2), float)
