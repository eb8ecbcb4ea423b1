"""Critical points found in drawn landscapes, with no use of Kac–Rice."""

import numpy as np

from learning_dynamics import Floats
from learning_dynamics.landscape import Loss


def cubic_on_circle(draws: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """For ξ = q³: each field's number of critical points, and the sum of its squared Hessians at them."""
    angles = np.linspace(0, 2 * np.pi, 360, endpoint=False)
    orders = np.array([[1], [3]])  # cos³ = (3 cos φ + cos 3φ)/4
    waves = np.sqrt([[3 / 4], [1 / 4]]) * np.exp(1j * orders * angles)
    amplitudes = rng.standard_normal((draws, 2)) + 1j * rng.standard_normal((draws, 2))
    slopes = (amplitudes @ (1j * orders * waves)).real
    following = np.roll(slopes, -1, axis=1)
    crossings = slopes * following < 0
    return crossings.sum(axis=1), np.sum(crossings * ((following - slopes) / angles[1]) ** 2, axis=1)


def quadratic_with_field(dimension: int, field: float, draws: int, rng: np.random.Generator) -> Floats:
    """For ξ = q² + `field` q: the number of real multipliers μ with ‖(S − μ)⁻¹h‖ = 1."""
    noise = rng.standard_normal((draws, dimension, dimension))
    pull = np.sqrt(field) * rng.standard_normal((draws, dimension, 1))
    hessian, identity = noise + noise.mT, np.broadcast_to(np.eye(dimension), noise.shape)
    multipliers = np.linalg.eigvals(np.block([[hessian, identity], [pull @ pull.mT, hessian]]))
    return np.asarray(np.sum(multipliers.imag == 0, axis=1))


def distinct(points: Floats) -> int:
    """How many of these unit rows differ, up to sign."""
    return int(np.sum(~np.triu(np.abs(points @ points.T) > 0.999, 1).any(axis=0)))


def cubic_minima(dimension: int, field: float, starts: int, rng: np.random.Generator) -> int:
    """For ξ = q³ + `field` q: the number of minima that gradient descent finds from random starts."""
    tensor = rng.standard_normal((dimension,) * 3)
    tensor = (tensor + tensor.transpose(1, 0, 2) + tensor.transpose(2, 1, 0)).reshape(dimension, -1)
    pull, points = np.sqrt(field) * rng.standard_normal(dimension), rng.standard_normal((starts, dimension))
    for _ in range(400):
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        gradient = (points[:, :, None] * points[:, None]).reshape(starts, -1) @ tensor.T + pull
        points -= 0.15 / np.sqrt(dimension) * (gradient - np.vecdot(gradient, points)[:, None] * points)
    return distinct(points)


def equator_minimum(loss: Loss, inputs: Floats, rng: np.random.Generator) -> Floats:
    """A local minimum of the risk among unit vectors orthogonal to the teacher, which is the first axis."""
    from scipy.optimize import minimize

    teacher, others = inputs[:, 0], np.ascontiguousarray(inputs[:, 1:])

    def risk(vector: Floats) -> tuple[float, Floats]:
        norm = np.linalg.norm(vector)
        student = others @ vector / norm
        values, slopes, _ = loss(student, teacher)
        return values.mean(), (slopes @ others - slopes @ student * vector / norm) / (norm * len(inputs))

    start = rng.standard_normal(others.shape[1])
    found = minimize(risk, start / np.linalg.norm(start), jac=True, method="L-BFGS-B", tol=1e-12).x
    return np.concatenate([[0], found / np.linalg.norm(found)])


def lowest_mode(loss: Loss, inputs: Floats, point: Floats) -> tuple[float, float]:
    """The least eigenvalue of the risk's Hessian on the whole sphere, and its squared teacher overlap."""
    _, slopes, curvatures = loss(inputs @ point, inputs[:, 0])
    tangent = np.linalg.qr(point[:, None], mode="complete")[0][:, 1:]
    projected = inputs @ tangent
    values, vectors = np.linalg.eigh((projected.T * curvatures) @ projected / len(inputs))
    return values[0] - np.mean(slopes * (inputs @ point)), (tangent[0] @ vectors[:, 0]) ** 2
