"""Small helpers for the kernel's words: products of vector and matrix atoms, each perhaps transposed."""

from ledger.formula.kernel.normal import Normal, Word, word_term
from ledger.formula.language.shapes import make, sized
from ledger.formula.language.terms import NUMBER, ONE, Node, Shape, Size, shaped

FORMS = ("dot", "trace")  # the atoms that are numbers made of a word


def is_vector(node: Node) -> bool:
    return node.shape.sort == "array" and len(node.shape.sizes) == 1


def is_matrix(node: Node) -> bool:
    return node.shape.sort == "array" and len(node.shape.sizes) == 2


def is_square(node: Node) -> bool:
    return is_matrix(node) and node.shape.sizes[0] == node.shape.sizes[1]


def identity(size: Size) -> Node:
    return sized("eye", shaped(size, size))


def ends(word: Word) -> tuple[Size | None, Size | None]:
    """Its numbers of rows and of columns. A vector has None for one of them."""
    (first, first_flipped), (last, last_flipped) = word[0], word[-1]
    return (*first.shape.sizes, None)[first_flipped], (*last.shape.sizes, None)[not last_flipped]


def shape_of(word: Word) -> Shape:
    return shaped(*(size for size in ends(word) if size))


def flipped(normal: Normal, word: Word) -> Word:
    return tuple((atom, not flip and atom not in normal.symmetric) for atom, flip in reversed(word))


def term_of(word: Word, shape: Shape) -> Node:
    """The term of a word of this shape. One that is a number runs from a row to a column."""
    if shape == NUMBER:
        return make("dot", word[0][0], word_term(word[1:])) if word else ONE
    return word_term(word) if word else identity(shape.sizes[0])


def letters_of(term: Node) -> Word:
    """The factors of a product of matrices, as they are written."""
    if term.op == "matmul":
        return letters_of(term.args[0]) + letters_of(term.args[1])
    return ((term.args[0], True),) if term.op == "transpose" else ((term, False),)


def word_in(form: Node) -> Word:
    """The word of an atom that is an inner product or a trace."""
    word = letters_of(form.args[-1])
    return ((form.args[0], True), *word) if form.op == "dot" else word
