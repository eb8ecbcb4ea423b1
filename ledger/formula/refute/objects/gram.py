"""The worst function of a class at fixed constants, by semidefinite programming.

Many statements are linear in a table's values and in the inner products of their vectors. Their margins in
one dimension then give their margins in every dimension, and the deepest violation is a convex problem.
"""

from collections.abc import Iterator

import numpy as np

from ledger.formula.refute.objects.arrays import Data
from ledger.formula.refute.objects.descent import Landscape
from ledger.formula.refute.objects.parameters import Key

_MOST_VECTORS, _MOST_RANK = 16, 6
_INSIDE = 0.03  # how far inside the hypotheses to stay, as a share of the violation


def worst_cases(line: Landscape, constants: Data, link: int) -> Iterator[dict[Key, Data]]:
    """Parameters in rising dimensions. `line` has one dimension, and `constants` is one of its rows."""
    sorts = {key: _sort(line, key) for key in line.slots}
    vectors, values = ([key for key in sorts if sorts[key] == sort] for sort in ("vector", "value"))
    if not 0 < len(vectors) <= _MOST_VECTORS:
        return
    columns = [line.slots[key].columns.start for key in vectors + values]
    left, right = np.tril_indices(count := len(vectors))
    unit = np.eye(len(columns))
    trials = line.generator.standard_normal((3, len(columns)))
    probes = np.concatenate([0 * unit[:1], np.maximum(unit[left], unit[right]), unit[count:], trials])
    rows = np.tile(constants, (len(probes), 1))
    rows[:, columns] = probes
    reading = line.read(rows)
    twice = np.where(left == right, 1, np.sqrt(2))  # Clarabel's scaling of a triangle
    features = np.column_stack(
        [np.ones(len(probes)), probes[:, left] * probes[:, right] * twice, probes[:, count:]]
    )
    margin = reading.links[:, link]
    for goal in (margin, margin * reading.sizes[:, link]):  # the second squares a comparison of norms
        seen = np.column_stack([-goal, reading.conditions])
        forms = np.linalg.solve(features[:-3], seen[:-3]).T
        if np.allclose(features[-3:] @ forms.T, seen[-3:], rtol=1e-6, atol=1e-6):
            break
    else:
        return
    solution = _deepest(line, forms, np.concatenate([[False], reading.is_equation]), count)
    if solution is None:
        return
    gram = np.zeros((count, count))
    gram[left, right] = solution[: len(left)] / twice
    weights, axes = np.linalg.eigh(gram)
    factor = (axes * np.sqrt(np.maximum(weights, 0)))[:, ::-1]
    others = {key: constants[slot.columns] for key, slot in line.slots.items()}
    others |= dict(zip(values, solution[len(left) : -1], strict=True))
    for rank in range(1, min(count, _MOST_RANK) + 1):
        yield others | dict(zip(vectors, factor[:, :rank], strict=True))


def _sort(line: Landscape, key: Key) -> str:
    shape = line.plan.symbols[key.symbol].term.shape if key.symbol else None
    if shape and shape.sort == "function" and isinstance(key.part, tuple):
        return "vector" if key.part[1] == 1 else "value"
    is_vector = shape and len(shape.sizes) == 1 and shape.sizes[0].names and key.place != "chances"
    return "vector" if is_vector else "constant"


def _deepest(line: Landscape, forms: Data, is_equation: Data, count: int) -> Data:
    """The Gram matrix's triangle, the values and the depth. A form is a constant, then their factors."""
    import clarabel  # imported late, since few searches come this far
    from scipy.sparse import csc_matrix

    lengths = np.linalg.norm(forms[:, 1:], axis=1)
    moving = lengths > 1e-7
    if not moving[0] or (forms[~moving, 0] < -1e-12).any():
        return None
    depths = np.where(is_equation, 0, _INSIDE)
    depths[0] = 1
    rows = np.column_stack([forms / np.where(moving, lengths, 1)[:, None], -depths])
    width, triangle = rows.shape[1] - 1, count * (count + 1) // 2
    trace = np.zeros(width + 1)
    trace[0], trace[np.cumsum(np.arange(1, count + 1))] = 10 * count, -1
    parts = [
        rows[moving & is_equation],
        np.vstack([rows[moving & ~is_equation], trace]),
        np.eye(triangle, width + 1, 1),
    ]
    cones = [
        clarabel.ZeroConeT(len(parts[0])),
        clarabel.NonnegativeConeT(len(parts[1])),
        clarabel.PSDTriangleConeT(count),
    ]
    line.budget.spend(4000 + width**3 // 10)
    stacked, settings = np.vstack(parts), clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
    aim = -np.eye(width)[-1]
    solver = clarabel.DefaultSolver(
        csc_matrix((width, width)), aim, csc_matrix(-stacked[:, 1:]), stacked[:, 0], cones, settings
    )
    solution = np.array(solver.solve().x)
    return solution if np.isfinite(solution).all() and solution[-1] > 1e-6 else None
