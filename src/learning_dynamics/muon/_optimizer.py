"""Muon as Optax transformations. Optax is imported on first use, as it is slow to load."""

from typing import TYPE_CHECKING, Any

import jax

from learning_dynamics.muon._inputs import check_exponent
from learning_dynamics.muon._power_map import normalized_map

if TYPE_CHECKING:
    import optax


def scale_by_power_map(exponent: float = 0.0) -> "optax.GradientTransformation":
    """Replace each matrix G of an update by Φ_a(G), a = `exponent`. Leaves of any other rank pass through.

    >>> transform, gradient = scale_by_power_map(), jax.numpy.array([[-7.0]])
    >>> transform.update(gradient, transform.init(gradient))[0].tolist()
    [[-1.0]]
    """
    import optax

    check_exponent(exponent)
    return optax.stateless_with_tree_map(
        lambda leaf, _: normalized_map(leaf, exponent) if leaf.ndim == 2 else leaf
    )


def optimizer(
    learning_rate: "optax.ScalarOrSchedule",
    *,
    exponent: float = 0.0,
    other_learning_rate: "optax.ScalarOrSchedule | None" = None,
) -> "optax.GradientTransformation":
    """Muon without momentum: W ← W − η Φ_a(G) for each matrix, and v ← v − η′ g for every other leaf.

    η = `learning_rate`, a = `exponent`, and η′ = `other_learning_rate`, which defaults to η.
    For momentum, chain `optax.trace` before it.

    >>> import jax.numpy as jnp
    >>> muon, gradient = optimizer(0.5), {"w": jnp.array([[-7.0]]), "b": jnp.array([3.0])}
    >>> updates, _ = muon.update(gradient, muon.init(gradient))
    >>> updates["w"].tolist(), updates["b"].tolist()
    ([[0.5]], [-1.5])
    """
    import optax

    def is_matrix(tree: Any) -> Any:
        return jax.tree.map(lambda leaf: leaf.ndim == 2, tree)

    other = learning_rate if other_learning_rate is None else other_learning_rate
    rates = {True: optax.scale_by_learning_rate(learning_rate), False: optax.scale_by_learning_rate(other)}
    return optax.chain(scale_by_power_map(exponent), optax.partition(rates, is_matrix))
