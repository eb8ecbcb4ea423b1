"""Exact solutions of semidefinite programs: solve in floating point, find the face, round and project.

The unknowns are free numbers and positive semidefinite matrices. An inequality that is tight somewhere forces
those matrices to be singular, and rounding would then break them. So their kernels are guessed from the
numerical solution, as rational vectors, and the program is solved again on what is left.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy import linalg, sparse

from ledger.formula.tactics.simplex import Column

Floats: TypeAlias = NDArray[np.float64]
Block: TypeAlias = Mapping[
    tuple[int, int], Column
]  # what Q[i, j] multiplies, for j <= i. Q[j, i] does the same.
_ROUNDS = 6
_MOST_BITS = 200  # of a coefficient, beyond which floating point is of no use
_SINGULAR = 1e-7  # a least eigenvalue below this is taken for zero


class Solution(NamedTuple):
    free: list[fmpq]
    grams: list[fmpq_mat]


def size_of(block: Block) -> int:
    return 1 + max(i for i, _ in block)


def solve(
    free: Sequence[Column],
    blocks: Sequence[Block],
    target: Column,
    spend: Callable[[int], None],
    kernels: Sequence[Sequence[Sequence[fmpq]]] = (),
) -> Solution | None:
    """Weights and Gram matrices with which everything adds up to the target.

    `kernels` lists, for each block, vectors that its matrix is already known to annihilate.
    """
    spend(sum(map(len, blocks)) * 4)
    columns = (*free, *(block[i, i] for block in blocks for i in range(size_of(block))))
    if any(value.height_bits() > _MOST_BITS for column in columns for value in column.values()):
        return None
    kept = _possible_diagonals(free, blocks, target)
    faces = [_selection(indices, size_of(block)) for indices, block in zip(kept, blocks, strict=True)]
    for place, vectors in enumerate(kernels):
        if vectors and faces[place].nrows():
            faces[place] = _annihilating(fmpq_mat(list(vectors)) * faces[place].transpose()) * faces[place]
    program = _Program(free, blocks, target, kept, spend)
    for _ in range(_ROUNDS):
        found = program.on_faces(faces)
        if found is None:
            return None
        if found.margin > _SINGULAR / 10 and (solution := program.rounded(found, faces)):
            return solution
        smaller = _smaller_faces(found, faces)
        if smaller is None:
            return None
        faces = smaller
    return None


def _possible_diagonals(free: Sequence[Column], blocks: Sequence[Block], target: Column) -> list[list[int]]:
    """A diagonal entry is zero if it stands in a row that only diagonal entries of one sign reach."""
    kept = [list(range(size_of(block))) for block in blocks]
    while True:
        signs: dict[Hashable, int] = defaultdict(int, {row: 3 for column in free for row in column})
        for row, value in target.items():
            signs[row] |= 2 if value > 0 else 1
        for block, indices in zip(blocks, kept, strict=True):
            for place, i in enumerate(indices):
                for row, value in block[i, i].items():
                    signs[row] |= 1 if value > 0 else 2
                for j in indices[:place]:
                    signs.update(dict.fromkeys(block[i, j], 3))
        left = [
            [i for i in indices if block[i, i] and all(signs[row] == 3 for row in block[i, i])]
            for block, indices in zip(blocks, kept, strict=True)
        ]
        if left == kept:
            return kept
        kept = left


def _selection(indices: Sequence[int], size: int) -> fmpq_mat:
    face = fmpq_mat(len(indices), size)
    for row, index in enumerate(indices):
        face[row, index] = 1
    return face


def _annihilating(vectors: fmpq_mat) -> fmpq_mat:
    """Rows that span all that is orthogonal to these rows."""
    reduced, rank = vectors.rref()
    rows, size = reduced.tolist()[:rank], vectors.ncols()
    pivots = [next(j for j, entry in enumerate(row) if entry) for row in rows]
    others = [j for j in range(size) if j not in pivots]
    face = _selection(others, size)
    for place, j in enumerate(others):
        for row, pivot in zip(rows, pivots, strict=True):
            face[place, pivot] = -row[j]
    return face


def _floats(matrix: fmpq_mat) -> Floats:
    return np.array([float(entry) for entry in matrix.entries()]).reshape(matrix.nrows(), matrix.ncols())


class _Found(NamedTuple):
    """A numerical solution. A block's matrix is face.T @ gram @ face."""

    free: Floats
    grams: list[Floats]
    margin: float  # the least eigenvalue, in units in which the program is balanced
    spectra: list[tuple[Floats, Floats]]  # those eigenvalues, and the eigenvectors in the face's coordinates
    matrix: Floats  # of the equations, over the free weights and then the grams' lower triangles
    rows: NDArray[np.intp]  # an independent set of its rows


class _Program:
    def __init__(
        self,
        free: Sequence[Column],
        blocks: Sequence[Block],
        target: Column,
        kept: Sequence[Sequence[int]],
        spend: Callable[[int], None],
    ) -> None:
        self.free, self.target, self.spend = free, target, spend
        self.blocks = [
            {(i, j): block[i, j] for i in indices for j in indices if j <= i}
            for block, indices in zip(blocks, kept, strict=True)
        ]
        columns = [target, *free, *(column for block in self.blocks for column in block.values())]
        self.places = {
            row: place for place, row in enumerate(dict.fromkeys(row for c in columns for row in c))
        }
        spend(sum(map(len, columns)) * 2)
        self.tensors = [
            self._tensor(block, size_of(whole)) for block, whole in zip(self.blocks, blocks, strict=True)
        ]

    def _dense(self, columns: Sequence[Column]) -> Floats:
        matrix = np.zeros((len(self.places), len(columns)))
        for place, column in enumerate(columns):
            for row, value in column.items():
                matrix[self.places[row], place] = float(value)
        return matrix

    def _tensor(self, block: Block, size: int) -> Floats:
        """For each equation, the symmetric matrix by which the block enters it."""
        self.spend(len(self.places) * size * size // 200 if block else 0)
        tensor = np.zeros((len(self.places), size, size) if block else (len(self.places), 0, 0))
        for (i, j), column in block.items():
            for row, value in column.items():
                tensor[self.places[row], i, j] = tensor[self.places[row], j, i] = float(value)
        return tensor

    def on_faces(self, faces: Sequence[fmpq_mat]) -> _Found | None:
        """The solution on these faces whose least eigenvalue is greatest."""
        live = [place for place, face in enumerate(faces) if face.nrows()]
        if not live:
            return None
        lengths = [faces[place].nrows() * (faces[place].nrows() + 1) // 2 for place in live]
        cubic = sum(n * (n + len(self.places)) ** 2 for n in lengths) // 1200  # the solver's factorisations
        self.spend(1500 + 150 * len(live) + 30 * sum(lengths) + cubic)
        free, target = self._dense(self.free), self._dense([self.target])[:, 0]
        plain, balanced, changes = [], [], []
        for place in live:
            face = _floats(faces[place])
            tensor = face @ self.tensors[place] @ face.T
            # An orthonormal basis of the face, in units in which each element of the block has weight one.
            weights = np.sqrt(np.linalg.norm(np.einsum("rii->ri", self.tensors[place]), axis=0))
            change = np.linalg.inv(np.linalg.qr((face * weights).T)[1]).T
            plain.append(_triangle(tensor, 2.0))
            balanced.append(_triangle(change @ tensor @ change.T, np.sqrt(2)))
            changes.append(change)
        matrix = np.hstack([free, *balanced])
        self.spend(300 + matrix.size * min(matrix.shape) // 3000)
        rows = _independent(matrix.T)
        if len(_independent(np.column_stack([matrix, target]).T)) > len(rows):
            return None
        sizes = [len(change) for change in changes]
        found = self._widest(matrix[rows], target[rows], sizes)
        if found is None:
            return None
        weights, grams, margin = found
        spectra = [np.linalg.eigh(gram) for gram in grams]
        return _Found(
            weights,
            [change.T @ gram @ change for change, gram in zip(changes, grams, strict=True)],
            margin,
            [
                (values, np.linalg.solve(c, vectors))
                for c, (values, vectors) in zip(changes, spectra, strict=True)
            ],
            np.hstack([free, *plain]),
            rows,
        )

    def _widest(
        self, matrix: Floats, target: Floats, sizes: Sequence[int]
    ) -> tuple[Floats, list[Floats], float] | None:
        """Maximise t <= 1, with each gram equal to t*I plus a semidefinite matrix.

        Clarabel is given the dual.
        """
        count = len(self.free)
        identity = np.concatenate([_triangle(np.eye(size)[None], 1.0)[0] for size in sizes])
        top = np.column_stack(
            [matrix[:, count:] @ identity, matrix[:, :count], np.zeros(len(target)), matrix[:, count:]]
        )
        bound = np.zeros(top.shape[1])
        bound[[0, count + 1]] = 1
        cones = [clarabel.ZeroConeT(count + 1), clarabel.NonnegativeConeT(1)]
        cones += [
            clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1) for size in sizes
        ]
        lengths = [size * (size + 1) // 2 for size in sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        settings.chordal_decomposition_enable = False
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-10
        equations = np.vstack([top, bound])
        equations[np.abs(equations) < 1e-14] = 0
        gain = np.zeros(top.shape[1])
        gain[0] = -1
        quadratic = sparse.csc_matrix((len(equations), len(equations)))
        try:
            solver = clarabel.DefaultSolver(
                quadratic, np.append(target, 1), sparse.csc_matrix(-equations.T), gain, cones, settings
            )
            values = np.array(solver.solve().z)
        except BaseException as failure:  # Clarabel's panics are not Exceptions
            if type(failure).__name__ != "PanicException":
                raise
            return None
        margin = float(values[0])
        if not (margin > -1e-5 and np.abs(top @ values - target).max() < 1e-4 * (1 + np.abs(values).max())):
            return None
        pieces = np.split(values[count + 2 :], np.cumsum(lengths)[:-1])
        grams = [
            _square(piece, size, np.sqrt(2)) + margin * np.eye(size)
            for piece, size in zip(pieces, sizes, strict=True)
        ]
        return values[1 : count + 1], grams, margin

    def rounded(self, found: _Found, faces: Sequence[fmpq_mat]) -> Solution | None:
        """Round every unknown, and then solve exactly for as many of them as there are equations."""
        live = [place for place, face in enumerate(faces) if face.nrows()]
        unknowns = [(-1, k, 0) for k in range(len(self.free))]
        unknowns += [(b, i, j) for b in live for i in range(faces[b].nrows()) for j in range(i + 1)]
        numbers = np.concatenate([found.free, *(_triangle(gram[None], 1.0)[0] for gram in found.grams)])
        matrix = found.matrix[found.rows]
        simple = 1 / np.maximum(
            1, np.count_nonzero(np.abs(matrix) > 1e-12, axis=0)
        )  # sparse pivots give short fractions
        pivots = _independent(matrix * simple / np.maximum(1e-300, np.abs(matrix).max(axis=0)))
        if len(pivots) != len(found.rows):
            return None
        self.spend(2000 + len(pivots) ** 3 // 300 + 10 * len(unknowns))
        keys = list(self.places)
        order = {keys[row]: place for place, row in enumerate(found.rows)}
        system = fmpq_mat(len(pivots), len(pivots))
        for place, pivot in enumerate(pivots):
            for row, value in self._column(unknowns[pivot], faces).items():
                if row in order:
                    system[order[row], place] = value
        coarsest = max(2, int(-np.log2(max(found.margin, 1e-12))) + 3)
        for bits in (coarsest, coarsest + 8, coarsest + 20):
            values = [fmpq(round(x * 2**bits), 2**bits) for x in numbers.tolist()]
            lacking = self._lacking(self._assembled(values, unknowns, faces))
            try:
                change = system.solve(fmpq_mat(len(order), 1, [lacking.get(row, 0) for row in order]))
            except ZeroDivisionError:
                return None
            for pivot, step in zip(pivots, change.entries(), strict=True):
                values[pivot] += step
            solution = self._assembled(values, unknowns, faces)
            if any(self._lacking(solution).values()):
                return None
            if all(c >= 0 for place in live for c in (-solution.grams[place]).charpoly().coeffs()):
                return solution
        return None

    def _column(self, unknown: tuple[int, int, int], faces: Sequence[fmpq_mat]) -> Column:
        """What one unknown multiplies, exactly."""
        place, i, j = unknown
        if place < 0:
            return self.free[i]
        face = faces[place]
        total: dict[Hashable, fmpq] = defaultdict(fmpq)
        first, second = ([(k, face[r, k]) for k in range(face.ncols()) if face[r, k]] for r in (i, j))
        for k, a in first:
            for m, b in second:
                for row, value in self.blocks[place][max(k, m), min(k, m)].items():
                    total[row] += a * b * value * (1 if i == j else 2)
        return total

    def _assembled(
        self, values: Sequence[fmpq], unknowns: Sequence[tuple[int, int, int]], faces: Sequence[fmpq_mat]
    ) -> Solution:
        grams = [fmpq_mat(face.nrows(), face.nrows()) for face in faces]
        for (place, i, j), value in zip(unknowns, values, strict=True):
            if place >= 0:
                grams[place][i, j] = grams[place][j, i] = value
        whole = [face.transpose() * gram * face for face, gram in zip(faces, grams, strict=True)]
        return Solution(list(values[: len(self.free)]), whole)

    def _lacking(self, solution: Solution) -> dict[Hashable, fmpq]:
        lacking: dict[Hashable, fmpq] = defaultdict(fmpq, self.target)
        parts = list(zip(self.free, solution.free, strict=True))
        for block, gram in zip(self.blocks, solution.grams, strict=True):
            parts += [(column, gram[i, j] * (1 if i == j else 2)) for (i, j), column in block.items()]
        for column, weight in parts:
            self.spend(len(column))
            for row, value in column.items() if weight else ():
                lacking[row] -= weight * value
        return lacking


def _triangle(tensor: Floats, off_diagonal: float) -> Floats:
    """The lower triangle of each matrix, row by row."""
    i, j = np.tril_indices(tensor.shape[-1])
    return tensor[:, i, j] * np.where(i == j, 1.0, off_diagonal)


def _square(triangle: Floats, size: int, off_diagonal: float) -> Floats:
    i, j = np.tril_indices(size)
    matrix = np.zeros((size, size))
    matrix[i, j] = matrix[j, i] = triangle / np.where(i == j, 1.0, off_diagonal)
    return matrix


def _independent(matrix: Floats) -> NDArray[np.intp]:
    """A largest independent set of columns."""
    triangular, order = linalg.qr(matrix, mode="r", pivoting=True, check_finite=False)
    pivots = np.abs(np.diag(triangular))
    return np.sort(order[: np.count_nonzero(pivots > 1e-10 * pivots.max(initial=0))])


def _smaller_faces(found: _Found, faces: Sequence[fmpq_mat]) -> list[fmpq_mat] | None:
    """The faces without the directions in which the solution vanishes, as far as those look rational."""
    values = np.sort(np.concatenate([np.maximum(values, 1e-10) for values, _ in found.spectra] + [[1.0]]))
    jumps = np.where(values[:-1] < 1e-4, values[1:] / values[:-1], 0)
    if jumps.max() < 8:
        return None
    threshold = float(np.sqrt(values[jumps.argmax()] * values[jumps.argmax() + 1]))
    blur = float(np.clip(10 / np.sqrt(jumps.max()), 1e-3, 0.03))  # how far the eigenvectors may be off
    smaller, spectra = list(faces), iter(found.spectra)
    for place, face in enumerate(faces):
        if face.nrows():
            eigenvalues, vectors = next(spectra)
            if kernel := _rational_rows(vectors[:, eigenvalues < threshold].T, blur):
                smaller[place] = _annihilating(fmpq_mat(kernel)) * face
    return smaller if sum(face.nrows() for face in smaller) < sum(face.nrows() for face in faces) else None


def _rational_rows(rows: Floats, blur: float) -> list[list[fmpq]]:
    """Those rows of the reduced echelon form that are close to simple fractions."""
    if not len(rows):
        return []
    pivots = linalg.qr(rows, mode="r", pivoting=True, check_finite=False)[1][: len(rows)]
    guesses = [[_simple(x, blur) for x in row] for row in np.linalg.solve(rows[:, pivots], rows).tolist()]
    return [[x for x in row if x is not None] for row in guesses if all(x is not None for x in row)]


def _simple(x: float, blur: float) -> fmpq | None:
    """A fraction so close to x, for its denominator, that chance is unlikely."""
    for limit, tolerance in ((1, blur), (2, blur), (16, 2e-4), (100, 1e-5), (1000, 2e-7), (30_000, 2e-11)):
        fraction = Fraction(x).limit_denominator(limit)
        if abs(x - fraction) < tolerance:
            return fmpq(fraction.numerator, fraction.denominator)
    return None
