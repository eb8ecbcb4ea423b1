"""The tactics, in the order in which they are tried. Adding one is adding a row."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.formula.kernel.context import is_comparison
from ledger.formula.language.terms import (
    FALSE,
    HALF,
    MINUS_ONE,
    NUMBER,
    ORDERS,
    ZERO,
    Node,
    all_of,
    literal,
    says,
    walk,
)
from ledger.formula.tactics.logic import outer_parts, relations
from ledger.formula.tactics.proof import Effort, Proof
from ledger.formula.theory.functions import FUNCTIONS


class Method(NamedTuple):
    tactic: str  # "module:function", in this package
    words: str  # completes "proved by ..."; empty if it is not worth a mention
    effort: Effort  # the least at which it is tried
    applies: Callable[[Proof, Node], bool]  # a cheap test, which spares importing the module
    work: tuple[int, int, int] | None = None  # the most that it may spend, at each effort
    prepares: bool = (
        False  # it only adds facts or rewrites, and says whether it did. The next rows build on that.
    )


def is_a(*ops: str) -> Callable[[Proof, Node], bool]:
    return lambda _, claim: claim.op in ops


def compares(_: Proof, claim: Node) -> bool:
    return claim is FALSE or is_comparison(claim)


def mentions(*ops: str, facts: bool = False) -> Callable[[Proof, Node], bool]:
    """The test that the claim, or with `facts` something known, has one of these operations in it."""
    return lambda proof, claim: any(
        node.op in ops for node in walk(claim, *(proof.context.facts if facts else ()))
    )


def knows(*ops: str) -> Callable[[Proof, Node], bool]:
    return lambda proof, _: any(fact.op in ops for fact in proof.context.facts)


def is_constant(_: Proof, claim: Node) -> bool:
    return is_comparison(claim) and not claim.free


def has_integers(proof: Proof, claim: Node) -> bool:
    return compares(proof, claim) and bool(proof.context.signs.integers)


def equates_arrays(_: Proof, claim: Node) -> bool:
    return claim.op == "==" and claim.args[0].shape != NUMBER


def has_inner_products(proof: Proof, claim: Node) -> bool:
    return compares(proof, claim) and mentions("dot", "apply", facts=True)(proof, claim)


def relates_inner_products(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("dot")(proof, claim)


def relates_roots(_: Proof, claim: Node) -> bool:
    return claim.op != "!=" and is_comparison(claim) and HALF in walk(claim)


def has_matrices(proof: Proof, claim: Node) -> bool:
    return any(len(node.shape.sizes) == 2 and node.shape.sort == "array" for node in walk(claim))


def equates_with_matrices(proof: Proof, claim: Node) -> bool:
    return equates_arrays(proof, claim) and has_matrices(proof, all_of(claim, *proof.context.facts))


def compares_with_matrices(proof: Proof, claim: Node) -> bool:
    relevant = (
        claim
        if claim is not FALSE and not mentions("dot")(proof, claim)
        else all_of(claim, *proof.context.facts)
    )
    return compares(proof, claim) and has_matrices(proof, relevant)


def bounds_norms(proof: Proof, claim: Node) -> bool:
    has_norms = HALF in walk(claim) or mentions("opnorm", facts=True)(proof, claim)
    return claim.op in ORDERS and has_norms and has_matrices(proof, claim)


def has_extremes(proof: Proof, claim: Node) -> bool:
    return compares_with_matrices(proof, claim) and mentions("opnorm", "lambda_min", facts=True)(proof, claim)


def relates_entrywise_products(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("hadamard")(proof, claim)


def relates_second_moments(proof: Proof, claim: Node) -> bool:
    is_relation = is_comparison(claim) or equates_arrays(proof, claim)
    return is_relation and any(part.op == "mean" and part.args[0].op == "outer" for part in walk(claim))


def relates_powers(proof: Proof, claim: Node) -> bool:
    return (is_comparison(claim) or equates_arrays(proof, claim)) and mentions("matrix_power")(proof, claim)


def has_fixed_sizes(claim: Node) -> bool:
    sizes = [size for node in walk(claim) if node.shape.sort == "array" for size in node.shape.sizes]
    return bool(sizes) and not any(size.names for size in sizes)


def equates_entries(proof: Proof, claim: Node) -> bool:
    return equates_arrays(proof, claim) and has_fixed_sizes(claim)


def compares_entries(_: Proof, claim: Node) -> bool:
    return is_comparison(claim) and has_fixed_sizes(claim)


def compares_determinants(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("det")(proof, claim)


def says_invertible(_: Proof, claim: Node) -> bool:
    return claim.op == "!=" and claim.args[0].op == "det" and claim.args[1] is ZERO


def orders_several_roots(_: Proof, claim: Node) -> bool:
    roots = [node for node in walk(claim) if node.op == "pow" and node.args[1] is HALF and node.free]
    return claim.op[0] in "<>" and len(roots) > 1 and all(node.shape.sort != "array" for node in walk(claim))


def follows_from_equations(proof: Proof, claim: Node) -> bool:
    return claim.op == "==" and is_comparison(claim) and knows("==")(proof, claim)


def once(label: str, applies: Callable[[Proof, Node], bool]) -> Callable[[Proof, Node], bool]:
    """The test, unless a tactic further out has put the label in `proof.tried`."""
    return lambda proof, claim: label not in proof.tried and applies(proof, claim)


def relates_sums(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("Sum", facts=True)(proof, claim)


def relates_entries(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and all(mentions(op, facts=True)(proof, claim) for op in ("Sum", "basis"))


def relates_sequences(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("term", "Sum")(proof, claim)


def relates_terms(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("term")(proof, claim) and not mentions("Sum")(proof, claim)


def counts(proof: Proof, claim: Node) -> bool:
    return claim.op not in ("and", "defined") and (
        claim.op == "ForAll" or bool(claim.free and proof.context.signs.integers)
    )


def was_prepared(proof: Proof, claim: Node) -> bool:
    return proof.prepared and compares(proof, claim)


def knows_vector_equations(proof: Proof, _: Node) -> bool:
    return any(fact.op == "==" and len(fact.args[0].shape.sizes) == 1 for fact in proof.context.facts)


def has_laws(proof: Proof, claim: Node) -> bool:
    by_law = (
        symbol.kind.random and symbol.kind.name != "random"
        for symbol in proof.context.outcomes.symbols.values()
    )
    return any(by_law) and mentions("mean", facts=True)(proof, claim)


def compares_means(proof: Proof, claim: Node) -> bool:
    return is_comparison(claim) and mentions("mean")(proof, claim)


def needs_exponential_mean(_: Proof, claim: Node) -> bool:
    return claim.op == "defined" and claim.args[0].op == "mean" and claim.args[0].args[0].op == "exp"


def bounds_a_tail(proof: Proof, claim: Node) -> bool:
    sides = claim.args if claim.op in ORDERS else ()
    return any(x.op == "mean" and x.args[0].op == "piecewise" for x in sides) and has_laws(proof, claim)


def is_transcendental(node: Node) -> bool:
    return node.op in _CURVED or (node.op == "pow" and node.args[1].op != "num")


def compares_functions(proof: Proof, claim: Node) -> bool:
    """Whether the claim, or beyond light effort a relation near it, has a transcendental function."""
    near = [fact for fact in relations(proof) if proof.effort and (claim is FALSE or fact.free & claim.free)]
    return compares(proof, claim) and any(map(is_transcendental, outer_parts(claim, *near)))


def orders_functions(_: Proof, claim: Node) -> bool:
    parts = list(outer_parts(claim)) if claim.op in ORDERS and is_comparison(claim) else []
    return any(map(is_transcendental, parts)) and not any(part.op in ("term", "Sum") for part in parts)


_CURVED = frozenset({"pi", *(row.name for row in FUNCTIONS.values() if row.ball and row.slope)})
has_kinks = mentions("Abs", "Max", "sign", "piecewise", facts=True)


def _is_root(power: Node) -> bool:
    return bool(power.args[0].free and not power.args[1].free)


def _names_function(*terms: Node, roots: bool) -> bool:
    return any(
        node.op == "hyper"
        or (node.op, len(node.args)) in FUNCTIONS
        or (node.op == "pow" and literal(node.args[1]) is None and (roots or not _is_root(node)))
        for node in walk(*terms)
    )


def equates_functions(_: Proof, claim: Node) -> bool:
    return claim.op == "==" and is_comparison(claim) and _names_function(claim, roots=True)


def compares_with_functions(proof: Proof, claim: Node) -> bool:
    return compares(proof, claim) and _names_function(claim, *proof.context.facts, roots=False)


def compares_parts(proof: Proof, claim: Node) -> bool:
    return compares(proof, claim) and mentions("re", facts=claim is FALSE)(proof, claim)


def separates_functions(_: Proof, claim: Node) -> bool:
    return claim.op == "!=" and any(
        node is HALF or node.op in ("sinh", "cosh", "tanh") for node in walk(claim)
    )


def separates_complex_numbers(proof: Proof, claim: Node) -> bool:
    return (
        claim.op == "!="
        and mentions("re", "Abs", facts=True)(proof, claim)
        and not all(proof.holds(says("real", side)) for side in claim.args)
    )


def has_remainders(proof: Proof, claim: Node) -> bool:
    return bool(proof.context.signs.integers) and any(
        node.op in ("floor", "gcd")
        or claim.op == "integer"
        or (node.op == "pow" and node.args[0] is MINUS_ONE)
        for node in walk(claim, *proof.context.facts)
    )


LIGHT, QUICK, THOROUGH = Effort
# fmt: off
METHODS = (
    Method("logic:by_form", "", LIGHT, is_a("and", "or", "ForAll", "surely", "defined", "not")),
    Method("chance.moments:work_out_means", "the moments of the laws", LIGHT, has_laws, prepares=True),
    Method("chance.exponentials:by_bounded_exponent", "", LIGHT, needs_exponential_mean),
    Method("derivatives:differentiate", "differentiation", LIGHT,
           mentions("Derivative", "Gradient", facts=True), prepares=True),
    Method("taylor:by_taylor", "Taylor's theorem", LIGHT, is_a("bounded")),
    Method("entrywise:move_factors", "Hadamard products", LIGHT, relates_entrywise_products, prepares=True),
    Method("powers:simplify_powers", "the laws of matrix powers", LIGHT, relates_powers, prepares=True),
    Method("second_moments:use_second_moments", "", LIGHT, relates_second_moments, prepares=True),
    Method("matrices.identities:by_cofactors", "matrix algebra", LIGHT, equates_with_matrices,
           (100_000, 200_000, 1_500_000)),
    Method("matrices.entries:by_entries", "entries", QUICK, equates_entries, (0, 300_000, 3_000_000)),
    Method("matrices.definite:by_construction", "", LIGHT, is_a("psd")),
    Method("matrices.invertibility:sign_determinants", "", LIGHT, compares_determinants, prepares=True),
    Method("matrices.entries:write_out_fixed_sizes", "entries", QUICK, once("entries", compares_entries),
           prepares=True),
    Method("matrices.invertibility:by_null_vector", "", LIGHT, says_invertible,
           (100_000, 120_000, 1_500_000)),
    Method("matrices.determinants:expand_determinants", "the laws of determinants", LIGHT,
           once("determinants", compares_determinants), prepares=True),
    Method("matrices.identities:simplify_forms", "matrix algebra", LIGHT, compares_with_matrices,
           prepares=True),
    Method("matrices.inversion:by_inverting", "inverting the order", QUICK, is_a("psd"),
           (0, 250_000, 1_000_000)),
    Method("matrices.spectrum:by_test_vector", "", LIGHT, is_a("psd")),
    Method("functions.identities:by_identities", "the laws of its functions", LIGHT, equates_functions,
           (150_000, 300_000, 1_500_000)),
    Method("analysis.bounds:by_real_parts", "", LIGHT, is_a("real")),
    Method("logic:by_evaluation", "ball arithmetic", LIGHT, is_constant),
    Method("linear:by_linear_combination", "combining the hypotheses", LIGHT, compares,
           (30_000, 60_000, 400_000)),
    Method("instances:instantiate_for", "", LIGHT, knows("ForAll"), prepares=True),
    Method("logic:take_whole_steps", "", LIGHT, has_integers, prepares=True),
    Method("vectors:substitute_vectors", "", LIGHT, knows_vector_equations, prepares=True),
    Method("substitution:substitute_plainly", "substitution", LIGHT, knows("=="), prepares=True),
    Method("logic:resolve_kinks", "", LIGHT, has_kinks, prepares=True),
    Method("functions.identities:simplify_parts", "", LIGHT, compares_parts, prepares=True),
    Method("analysis.bounds:by_vanishing_base", "", QUICK, orders_functions, (0, 200_000, 1_000_000)),
    Method("functions.identities:simplify_for", "the laws of its functions", QUICK, compares_with_functions,
           prepares=True),
    Method("sums:by_vector_of_ones", "a sum of squared norms", QUICK, relates_entries, (0, 100_000, 500_000)),
    Method("sums:write_out_entries", "", QUICK, relates_entries, prepares=True),
    Method("linear:by_linear_combination", "combining the hypotheses", LIGHT, was_prepared,
           (30_000, 60_000, 400_000)),
    Method("functions.identities:by_nonzero_parts", "", LIGHT, separates_functions,
           (30_000, 30_000, 100_000)),
    Method("functions.identities:by_vanishing", "", LIGHT, once("vanishing", separates_complex_numbers),
           (15_000, 30_000, 100_000)),
    Method("matrices.norms:by_norm_bounds", "bounds on norms", QUICK, once("norms", bounds_norms),
           (0, 200_000, 1_000_000)),
    Method("chance.tails:by_chernoff", "Chernoff's bound", QUICK, once("Chernoff", bounds_a_tail),
           (0, 300_000, 1_500_000)),
    Method("chance.bounds:by_outcomes", "comparing outcomes", LIGHT, once("outcomes", compares_means),
           (20_000, 80_000, 500_000)),
    Method("chance.bounds:by_mean_bounds", "bounds on means", QUICK, once("means", compares_means),
           (0, 300_000, 2_000_000)),
    Method("logic:by_strict_order", "", LIGHT, is_a("!=")),
    Method("induction:without_induction", "", QUICK, once("induction", relates_terms), (0, 60_000, 500_000)),
    Method("functions.integers:by_residues", "cases by remainder", QUICK, once("residues", has_remainders),
           (0, 200_000, 2_000_000)),
    Method("analysis.bounds:by_bounds", "tangent lines and monotonicity", LIGHT,
           once("bounds", compares_functions), (40_000, 100_000, 500_000)),
    Method("analysis.slopes:by_slopes", "the signs of derivatives", QUICK, once("slopes", orders_functions),
           (0, 250_000, 1_500_000)),
    Method("analysis.boxes:by_boxes", "ball arithmetic on a tree of boxes", THOROUGH, orders_functions,
           (0, 0, 400_000)),
    Method("sums:by_common_range", "", QUICK, once("common range", relates_sums), (0, 100_000, 500_000)),
    Method("sums:by_summation", "telescoping", QUICK, once("summation", relates_sequences),
           (0, 100_000, 500_000)),
    Method("sums:by_terms", "comparing terms", QUICK, once("terms", relates_sums), (0, 60_000, 400_000)),
    Method("induction:by_induction", "induction", QUICK, once("induction", counts), (0, 300_000, 2_000_000)),
    Method("logic:by_kinks", "cases", LIGHT, has_kinks),
    Method("matrices.spectrum:by_eigenvectors", "eigenvectors", LIGHT, once("eigenvectors", has_extremes)),
    Method("matrices.spectrum:state_bounds", "", LIGHT, has_extremes, prepares=True),
    Method("matrices.forms:state_instances", "quadratic forms", LIGHT, compares_with_matrices, prepares=True),
    Method("linear:by_linear_combination", "combining the hypotheses", LIGHT, compares_with_matrices,
           (30_000, 60_000, 400_000)),
    Method("matrices.hermitian:by_hermitian_squares", "a sum of Hermitian squares", QUICK,
           compares_with_matrices, (0, 250_000, 3_000_000)),
    Method("vectors:by_vanishing_norm", "", QUICK, equates_arrays),
    Method("vectors:by_cauchy_schwarz", "Cauchy–Schwarz", QUICK,
           once("Cauchy–Schwarz", relates_inner_products), (0, 100_000, 600_000)),
    Method("ideal:by_multiples_of_equations", "combining the equations", QUICK, follows_from_equations,
           (0, 50_000, 500_000)),
    Method("root_bounds:by_rational_bounds", "bounds on the roots", THOROUGH, orders_several_roots,
           (0, 0, 1_200_000)),
    Method("roots:by_squaring", "squaring", QUICK, relates_roots, (0, 120_000, 1_000_000)),
    Method("gram:by_gram_matrix", "a sum of squared norms", QUICK, has_inner_products,
           (0, 300_000, 3_000_000)),
    Method("squares:by_squares", "a sum of squares", QUICK, compares, (0, 200_000, 1_500_000)),
    Method("logic:by_hypothesis_cases", "cases", QUICK, knows("or")),
)
# fmt: on
