"""Checks that cannot fail, beside sound ones of the same shape, all through one real run."""

# ruff: noqa: E501  (one case a line)
import textwrap

import pytest

PRELUDE = """
import asyncio, concurrent.futures as futures, math, multiprocessing.pool, multiprocessing, os, random, sys, threading
from fractions import Fraction
import flint, mpmath, numpy as np, pytest, sympy
from hypothesis import assume, given, strategies as st
import ledger
x = sympy.Symbol("x")
ROOT_TWO = mpmath.sqrt(2)
def draw(): return int(np.random.default_rng(0).integers(9))
def compare_all(evidence, cases):
    for a, b in cases: evidence.equal(a, b)
def compare_through(cases, *, ev): compare_all(ev, cases)
def compare_if_any(ev, cases):
    if not cases: return
    ev.equal(len(cases), 1)
class Helper:
    def compare(self, ev, cases):
        for a, b in cases: ev.equal(a, b)
class Holder:
    def __init__(self, ev): self.ev = ev
    def compare(self, cases):
        for a, b in cases: self.ev.equal(a, b)
HELPER = Helper()
grid = np.linspace(1, 2, 5)
class Series:
    def __init__(self, **values): self.axes, self.values = [list(values)], list(values.values())
    def __array__(self, dtype=None, copy=None): return np.array(self.values)
"""
S, R, N, P = "symbolic", "randomized", "numeric(digits=40)", "replay"
C = "symbolic(complete='These are all the cases.')"
G = "randomized\n@given(t=st.floats(1, 2))"
CONTROL = "\nwith ev.control('wrong'): ev.close(1.1, 1.0, rtol=1e-9)"

# name: kind, body, verdict (a grade if it holds), and words that the author is told
CASES = {
    "integers": (S, "ev.equal(2**70 + 1 - 1, 2**70)", "computed", ""),
    "identity": (S, "ev.equal((x + 1)**2, x**2 + 2*x + 1)", "computed", ""),
    "one_object": (S, "ev.equal(x + 1, 1 + x); ev.equal(1, 1)", "computed", ""),
    "matrices": (S, "ev.equal(sympy.Matrix([[x, 1]]) * 2, [[x + x, 2]])", "computed", ""),
    "flint_types": (S, "ev.equal(flint.fmpq(1, 2), Fraction(1, 2)); ev.equal(flint.fmpq_poly([1]) / 2, Fraction(1, 2))", "computed", ""),
    "mappings": (S, "ev.equal({'a': [1, 2]}, {'a': (1, 2)})", "computed", ""),
    "exact_order": (S, "ev.less(Fraction(1, 3), sympy.Rational(1, 2))", "computed", ""),
    "ball_order": (S, "ev.less(flint.arb.pi(), Fraction(22, 7))", "computed", ""),
    "overlapping_balls": (S, "ev.less(flint.arb(1, 1), 1)", "inconclusive", ""),
    "floats_are_no_guarantee": (S, "ev.close(0.1 + 0.2, 0.3, rtol=1e-12)", "numeric", ""),
    "draws_are_no_guarantee": (S, "ev.less(int(ev.rng.integers(5)), 5)", "sampled", ""),
    "formula": (S, "ev.formula('x**2 >= 0', x=[-1, 1])", "computed", ""),
    "false_formula": (S, "ev.formula('sqrt(x**2) == x', x='real')", "refuted", ""),
    "false_identity": (S, "ev.equal((x + 1)**2, x**2 + 1)", "refuted", ""),
    "equal_floats": (S, "ev.equal(0.5, Fraction(1, 2))", "error", "refuses floats"),
    "equal_float_inside": (S, "ev.equal(0.5 * x, x / 2)", "error", "refuses floats"),
    "equal_float_array": (S, "ev.equal(grid, grid.copy())", "error", "refuses floats"),
    "equal_infinities": (S, "ev.equal(sympy.oo, sympy.oo + 1)", "error", "not finite"),
    "nothing": (S, "pass", "vacuous", "no comparison"),
    "returns_false": (S, "return False", "vacuous", ""),
    "returns_false_later": (S, "ev.equal(1, 1); return np.False_", "vacuous", "returns False"),
    "empty_loop": (S, "for n in []: ev.equal(n, 1)", "vacuous", "no comparison"),
    "generator": (S, "yield ev.equal(1, 2)", "vacuous", "no comparison"),
    "only_a_control": (S, "with ev.control('c'): ev.equal(1, 2)", "vacuous", "no comparison"),
    "itself": (R, "ev.close(grid, grid, rtol=1e-9)", "vacuous", "with itself"),
    "its_view": (R, "ev.at_most(grid, grid[:])", "vacuous", "with itself"),
    "its_transpose": (R, "m = np.outer(grid, grid); ev.close(m, m.T, rtol=1e-9)", "sampled", ""),
    "accepts_opposite": (R, "ev.close(1e-9, -1e-9, atol=1e-8)", "vacuous", "opposite sign"),
    "accepts_zero": (R, "ev.close(1e-15, 7e-13, rtol=1e-6, atol=1e-12)" + CONTROL, "vacuous", "zero"),
    "huge_rtol": (R, "ev.close(grid, grid + 1, rtol=10)", "vacuous", "Tighten"),
    "one_sharp_element": (R, "ev.close(np.array([0, 1e-20, 1.0]), [0, 0, 1], atol=1e-9)", "sampled", ""),
    "one_sharp_case": (R, "for v in (0.0, 1e-20, 1.0): ev.close(2 * v, v + v, atol=1e-9)", "sampled", ""),
    "one_lax_comparison": (R, "ev.close(1.0, 1.0, rtol=1e-9)\nev.close(1.0, 2.0, rtol=5)", "vacuous", "Tighten"),
    "residual": (R, "ev.close(grid - grid, 0, atol=1e-12)", "vacuous", "two sides"),
    "residual_with_control": (R, "ev.close(grid - grid, 0, atol=1e-12)" + CONTROL, "sampled", ""),
    "no_tolerance": (R, "ev.close(1.0, 1.0)", "error", "no default tolerance"),
    "empty": (R, "ev.close(np.zeros(0), np.zeros(0), rtol=1e-9)", "vacuous", "no elements"),
    "broadcast": (R, "ev.close(np.ones((3, 1)), np.ones(3), rtol=1e-9)", "error", "(3, 1)"),
    "stretched_scalar": (R, "ev.close(np.ones(3), 1.0, rtol=1e-9)", "error", "shapes"),
    "scalar_bound": (R, "ev.less(grid, 3); ev.at_most(1, grid)", "sampled", ""),
    "strict_order": (R, "ev.less(1, np.arange(1, 3))", "refuted", "index [0]"),
    "one_bad_element": (R, "ev.close(grid + [0, 0, 1e-6, 0, 0], grid, rtol=1e-9)", "refuted", "index [2]"),
    "unsigned": (R, "ev.close(np.uint8([1]), np.uint8([2]), rtol=0.6)", "sampled", ""),
    "big_integers": (R, "ev.at_most(np.array([2**60 + 1]), np.array([2**60]))", "refuted", ""),
    "overflowing_gap": (R, "ev.close(np.array([1.5e308]), np.array([-1.5e308]), rtol=1e-3)", "refuted", ""),
    "nan": (R, "ev.close(math.nan, math.nan, rtol=1e-9)", "error", "not finite"),
    "nan_inside": (R, "ev.at_most([0, math.nan], 1)", "error", "index [1]"),
    "infinite_bound": (R, "ev.less(grid, np.inf)", "error", "not finite"),
    "infinite_tolerance": (R, "ev.close(1.0, 0, atol=math.inf)" + CONTROL, "error", "not finite"),
    "nan_in_control": (R, "ev.less(0, 1)\nwith ev.control('c'): ev.less(math.nan, 1)", "error", "not finite"),
    "float32": (R, "ev.close(np.float32(grid), grid, rtol=1e-12)", "error", "float32"),
    "float32_in_list": (R, "ev.close([np.float32(1)], [1.0], rtol=1e-12)", "error", "float32"),
    "float32_fairly": (R, "ev.close(np.float32(grid), grid, rtol=1e-5)", "sampled", ""),
    "complex_order": (R, "ev.less(grid * 1j, 5)", "error", "no order"),
    "passing_control": (R, "ev.less(0, 1)\nwith ev.control('idle'): ev.less(0, 1)", "vacuous", "'idle' passed"),
    "caught_failure": (R, "try: ev.equal(1, 2)\nexcept BaseException: ev.equal(1, 1)", "refuted", "1 is not 2"),
    "caught_nan": (R, "try: ev.less(math.nan, 1)\nexcept Exception: ev.equal(1, 1)", "error", "not finite"),
    "refuted_outranks_error": (R, "try: ev.equal(1, 2)\nfinally: 1 / 0", "refuted", ""),
    "other_evidence": (S, "ev.equal(1, 1); ledger.Evidence().equal(1, 2)", "error", "1 is not 2"),
    "own_generator": (S, "ev.less(random.randrange(9), 9)", "sampled", ""),
    "helper_s_generator": (S, "ev.less(draw(), 9)", "sampled", ""),
    "hidden_tolerance": (S, "ev.equal(np.allclose(1e-9, -1e-9), True)", "vacuous", "hides its tolerance"),
    "plain_truth": (S, "ev.equal(sympy.isprime(7), True)", "computed", ""),
    "empty_loop_beside": (S, "ev.equal(1, 1)\nfor n in []: ev.equal(n, 1)", "vacuous", "seldom or never"),
    "untaken_branch": (S, "ev.equal(\n1, 1)\nif not grid.size: ev.equal(0, 1)", "computed", ""),
    "rarely_reached": (G, "ev.less(t, 3)\nif t != 1: return\nev.less(t, 1.5)", "vacuous", "seldom or never"),
    "residual_bound": (R, "ev.less(abs(1e-9 - -1e-9), 1e-8)", "vacuous", "two sides"),
    "residual_bound_with_control": (R, "ev.less(abs(grid - grid), 1e-8)\nwith ev.control('c'): ev.at_most(0.1, 1e-8)", "sampled", ""),
    "zeros_on_the_left": (R, "ev.close(np.zeros(2), [1e-17, 0], atol=1e-12)" + CONTROL, "sampled", ""),
    "finer_than_ambient": (R, "with mpmath.workdps(60): v = 1 + mpmath.mpf('1e-20')\nev.close(v, 1, rtol=1e-50)", "refuted", ""),
    "irrational_order": (S, "ev.at_most(sympy.exp(sympy.Rational(1, 10**40)), 1)", "refuted", "by 1.0e-40"),
    "inseparable_order": (S, "ev.at_most(sympy.exp(sympy.Rational(1, 10**400)), 1)", "inconclusive", "too close"),
    "irrational_close": (S, "ev.close([sympy.sqrt(2), 1], [Fraction(14142135623730950488016887, 10**25), sympy.S.One], rtol=1e-20)", "numeric", ""),
    "beyond_floats": (R, "ev.less(1.5, math.factorial(200)); ev.close(mpmath.gamma(201), math.factorial(200), rtol=1e-12)", "sampled", ""),
    "containers": (S, "ev.equal([{x: 1}, [1, [2, 3]], {(1, 2)}], [{x: 1}, (1, (2, 3)), {(1, 2)}])", "computed", ""),
    "counterexamples": (S, "ev.equal([7], [])", "refuted", "[7]"),
    "sets_of_forms": (S, "ev.equal({1 - sympy.sqrt(2)}, {-1 / (1 + sympy.sqrt(2))})", "computed", ""),
    "itself_in_a_list": (R, "ev.close([grid], [grid], rtol=1e-9)", "vacuous", "with itself"),
    "masked": (R, "ev.less(np.ma.masked_greater(grid, 1.5), 3)", "error", "masked"),
    "thread_dies": (S, "ev.equal(1, 1); t = threading.Thread(target=lambda: 1 / 0); t.start(); t.join()", "error", "in a thread"),
    "child_refutes": (S, "ev.equal(1, 1); p = multiprocessing.get_context('fork').Process(target=ev.equal, args=(1, 2)); p.start(); p.join()", "error", ""),
    "pinned_precision": (N, "mpmath.mp.dps = 45; ev.close(ROOT_TWO**2, 2)", "error", "lowered"),
    "many_digits": ("numeric(digits=5000)", "ev.close(ROOT_TWO**2, 2)", "numeric", ""),
    "only_listed": (P, "ev.equal(len(list(ev.reported.values())), 2)", "vacuous", "gap, steps"),
    "only_displayed": (P, "ev.reproduces('gap', 0.00039); ev.less(0, 1); ev.table('t', {'paper': [ev.reported['steps']]})", "vacuous", "steps"),
    "printed_first": (P, "print(dict(ev.reported)); ev.reproduces('gap', 0.00039)", "vacuous", "steps"),
    "looked_up_in_control": (P, "with ev.control('c'): ev.less(1, float(ev.reported['gap']))\nev.less(0, 1); ev.reproduces('steps', 1201)", "vacuous", "gap"),
    "looked_up_and_compared": (P, "ev.less(float(ev.reported['gap']), 1); ev.reproduces('steps', 1201)", "replayed", ""),
    "nothing_returned": (S, "ev.equal([2, 1].sort(), [3].sort())", "vacuous", "lacks a `return`"),
    "none_with_control": (S, "ev.equal({}.get(1), None)\nwith ev.control('c'): ev.equal({1: 2}.get(1), None)", "computed", ""),
    "none_among_values": (S, "ev.equal([None, 1 + 1], [None, 2])", "computed", ""),
    "underflow": (R, "ev.at_most(np.exp(-800 * grid), np.exp(-900 * grid))", "vacuous", "underflow"),
    "tight_at_zero": (R, "ev.at_most(np.sin(grid - 1), grid - 1)", "sampled", ""),
    "frame_itself": (R, "s = Series(a=1.0, b=2.0); ev.close(s, s, rtol=1e-9)", "vacuous", "with itself"),
    "shuffled_labels": (R, "ev.less(Series(a=1, b=5), Series(b=2, a=6))", "error", "labels disagree"),
    "shifted_labels": (R, "ev.less(Series(a=1, b=5), Series(b=5, c=6))", "error", "labels disagree"),
    "inner_given": (R, "@given(st.floats(1, 2))\ndef inner(u): ev.less(u, 3)\ninner()", "sampled", ""),
    "inner_given_returns_early": (R, "@given(st.floats(1, 2))\ndef inner(u):\n    if u == 1: ev.less(u, 1.5)\ninner()", "vacuous", "few examples"),
    "tree_of_arrays": (R, "ev.close({'w': grid}, {'w': grid + 0}, rtol=1e-9)", "error", "flatten"),
    "bare_assert": (S, "ev.equal(1, 1); assert 1 == 2", "error", "Only a comparison"),
    "skips": (S, "ev.equal(1, 1); pytest.importorskip('absent')", "error", "absent"),
    "exits": (S, "ev.equal(1, 1); sys.exit(0)", "error", "exit(0)"),
    "exits_hard": (S, "ev.equal(1, 1); os._exit(0)", "error", "status 0"),
    "gives_up": (S, "ev.inconclusive('too hard')", "inconclusive", "too hard"),
    "property": (G, "ev.at_most(t, t * t)" + CONTROL, "sampled", ""),
    "false_property": (G, "ev.less(t, 1.5)", "refuted", "t="),
    "control_fails_sometimes": (G, "ev.less(t, 3)\nwith ev.control('c'): ev.less(t, 1.5)", "sampled", ""),
    "returns_early": (G, "if t != 1: return\nev.less(t, 3)", "vacuous", "reached a comparison"),
    "rejects_all": (G, "assume(t > 5); ev.less(t, 3)", "vacuous", "reached a comparison"),
    "filters_half": (G, "assume(t > 1.5); ev.less(t, 3)", "sampled", ""),
    "never_varies": ("randomized\n@given(t=st.integers().map(lambda n: 1))", "ev.less(t, 3)", "vacuous", "never vary"),
    "draws_data": ("randomized\n@given(t=st.data())", "ev.less(t.draw(st.integers(0, 99)), 100)", "sampled", ""),
    "mean": (R, "ev.agrees(ev.rng.normal(1, 1, 400), 1)", "statistical", ""),
    "wrong_mean": (R, "ev.agrees(ev.rng.normal(2, 1, 400), 1)", "refuted", "false-alarm rate of 0.0001"),
    "huge_variance": (R, "ev.agrees(ev.rng.normal(5, 1e3, 50), 1)", "vacuous", "vary too much"),
    "mean_zero": (R, "ev.agrees(ev.rng.normal(0, 1, 400), 0)", "vacuous", "control"),
    "mean_zero_with_control": (R, "ev.agrees(ev.rng.normal(0, 1, (400, 3)), 0)\nwith ev.control('c'): ev.agrees(ev.rng.normal(1, 1, 400), 0)", "statistical", ""),
    "basel": (N, "ev.close(mpmath.zeta(2), mpmath.pi**2 / 6)", "numeric", ""),
    "module_constant": (N, "ev.close(ROOT_TWO**2, 2); ev.close(mpmath.mpf(1) / 3, Fraction(1, 3))", "numeric", ""),
    "sympy_number": (N, "ev.close(sympy.sqrt(2), ROOT_TWO)", "numeric", ""),
    "near_miss": (N, "ev.close(mpmath.exp(mpmath.pi * mpmath.sqrt(163)), 262537412640768744)", "refuted", ""),
    "cancellation": (N, "big = mpmath.mpf(10)**70; ev.close((big + 1) - big + 1, 1)", "inconclusive", "disagree"),
    "machine_floats": (N, "ev.close(math.pi, mpmath.pi)", "error", "machine float"),
    "lowered_precision": (N, "mpmath.mp.dps = 5; ev.close(1 + mpmath.mpf('1e-20'), 1)", "error", "lowered"),
    "replayed": (P, "ev.reproduces('gap', 0.0003904); ev.reproduces('steps', 1201)", "replayed", ""),
    "last_digit": (P, "ev.reproduces('gap', 0.000391)", "refuted", "0.000390"),
    "on_the_bound": (P, "ev.reproduces('steps', 1200)", "refuted", ">1200"),
    "uncompared": (P, "ev.reproduces('gap', 0.00039)", "vacuous", "steps"),
    "compared_in_control": (P, "ev.reproduces('gap', 0.00039)\nwith ev.control('c'): ev.reproduces('steps', 1)", "vacuous", "steps"),
    "misnamed": (P, "ev.reproduces('gaps', 1)", "error", "gap, steps"),
    "unpublished": (P, "ev.ranges('gap', [1e-4, 3.9e-4, 1]); ev.ranges('steps', [5, 1200, 800, None], [0, 1, 1, 0])", "inconclusive", "1 of 3"),
    # Guarantees
    "complete": (C, "ev.equal(7 * 13, 91)", "exact", ""),
    "complete_in_balls": (C, "ev.less(flint.arb.pi(), Fraction(22, 7))", "certified", ""),
    "complete_truth": (C, "ev.equal(sympy.isprime(7), True)", "exact", ""),
    "complete_but_rounded": (C, "ev.close(0.1 + 0.2, 0.3, rtol=1e-12)", "numeric", ""),
    "complete_but_drawn": (C, "ev.less(draw(), 9)", "sampled", ""),
    "complete_with_own_tolerance": (C, "ev.equal(abs(1e-5 - 3e-5) < 1e-3, True)", "computed", ""),
    "complete_count_of_nan": (C, "ev.equal(int((grid * np.nan > 1e-9).sum()), 0)", "computed", ""),
    # Controls
    "control_of_another_kind": (R, "ev.less(abs(grid - grid), 1e-8)" + CONTROL, "vacuous", "same kind"),
    "control_for_a_mean": (R, "ev.agrees(ev.rng.normal(0, 1, 400), 0)" + CONTROL, "vacuous", "same kind"),
    "control_for_none": (S, "ev.equal({}.get(1), None)" + CONTROL, "vacuous", "same kind"),
    "narrower_control": (R, "ev.close(0.4, 0, atol=1)" + CONTROL, "vacuous", "as wide"),
    "narrower_bound": (R, "ev.less(5e-7, 1e-6)\nwith ev.control('c'): ev.less(5e-7, 1e-9)", "vacuous", "as wide"),
    "sharper_control_of_a_mean": (R, "ev.agrees(ev.rng.normal(5, 1e3, 9), 0)\nwith ev.control('c'): ev.agrees(ev.rng.normal(1, 1, 400), 0)", "vacuous", "as wide"),
    "scaled_tolerance": (G, "ev.close(t - t, 0, atol=1e-9 * t)\nwith ev.control('c'): ev.close(2 - t, 0, atol=1e-9 * t)", "sampled", ""),
    "missing_abs": (R, "ev.less(1.0 - 500.0, 1e-9)", "vacuous", "two sides"),
    # Threads and pools
    "lost_in_map": (S, "with futures.ThreadPoolExecutor(2) as p: p.map(lambda n: ev.equal(1 // (n < 2), 1), range(9))", "error", "ZeroDivision"),
    "lost_in_future": (S, "ev.equal(1, 1); futures.ThreadPoolExecutor(1).submit(divmod, 1, 0)", "error", "ZeroDivision"),
    "lost_in_processes": (S, "ev.equal(1, 1)\nwith futures.ProcessPoolExecutor(1) as p: p.submit(divmod, 1, 0)", "error", "ZeroDivision"),
    "lost_in_async": (S, "ev.equal(1, 1); p = multiprocessing.pool.ThreadPool(1); p.apply_async(divmod, (1, 0)); p.close(); p.join()", "error", "ZeroDivision"),
    "lost_in_imap": (S, "ev.equal(1, 1); p = multiprocessing.pool.ThreadPool(1); p.imap(math.sqrt, [1, -1]); p.close(); p.join()", "error", "ValueError"),
    "lost_in_task": (S, "async def bad(): 1 / 0\nasync def main(): asyncio.create_task(bad()); await asyncio.sleep(0)\nasyncio.run(main()); ev.equal(1, 1)", "error", "ZeroDivision"),
    "late_thread": (S, "ev.equal(1, 1); threading.Timer(0.05, lambda: ev.equal(1, 2)).start()", "refuted", "1 is not 2"),
    "handled_in_future": (S, "with futures.ThreadPoolExecutor(1) as p: ev.equal(type(p.submit(divmod, 1, 0).exception()).__name__, 'ZeroDivisionError')", "computed", ""),
    "sound_pools": (S, "with futures.ThreadPoolExecutor(2) as p: p.map(lambda n: ev.equal(n + n, 2 * n), range(9))\nwith multiprocessing.pool.ThreadPool(1) as p: ev.equal(list(p.imap(abs, [-2])), p.map_async(abs, [2]).get())", "computed", ""),
    # Helpers and branches
    "idle_helper": (S, "ev.equal(2 + 2, 4); compare_all(ev, [])", "vacuous", "compared nothing"),
    "once_idle_helper": (S, "compare_all(ev, [(1, 1)])\ncompare_all(ev, [])", "vacuous", "compared nothing"),
    "idle_inner_helper": (S, "ev.equal(2 + 2, 4); compare_through([], ev=ev)", "vacuous", "compared nothing"),
    "idle_method": (S, "ev.equal(2 + 2, 4); HELPER.compare(ev, [])", "vacuous", "compared nothing"),
    "idle_closure": (S, "def each(cases):\n    for n in cases: ev.equal(n, 1)\neach([1])\neach([])", "vacuous", "compared nothing"),
    "idle_holder": (S, "ev.equal(2 + 2, 4)\nholder = Holder(ev)\nholder.compare([])", "vacuous", "compared nothing"),
    "busy_holder": (S, "Holder(ev).compare([(1, 1)])", "computed", ""),
    "idle_import": (S, "from checks.cases import compare_all as each\nev.equal(2 + 2, 4); each(ev, [])", "vacuous", "compared nothing"),
    "same_through_helper": (S, "def same(a, b): ev.equal(a, b)\nlhs = x**2\nsame(lhs, lhs)", "vacuous", "both sides"),
    "two_draws": (R, "ev.close(ev.rng.normal(9, 1e-3), ev.rng.normal(9, 1e-3), rtol=0.01)", "sampled", ""),
    "own_narrow_mean": (R, "s = np.float32(ev.rng.normal(5, 1, 99)); ev.agrees(s, s.sum() / 99)", "vacuous", "own mean"),
    "helper_always_returns": (S, "ev.equal(2 + 2, 4); compare_if_any(ev, [])", "vacuous", "seldom or never"),
    "helper_may_return": (S, "compare_if_any(ev, [1])\ncompare_if_any(ev, [])", "computed", ""),
    "helper_in_branch": (S, "ev.equal(2 + 2, 4)\nif not grid.size: compare_all(ev, [])", "computed", ""),
    "for_else": (S, "for n in range(2, 91):\n    if 91 % n == 0: ev.equal(n * (91 // n), 91); break\nelse: ev.equal('none', 'a factor')", "computed", ""),
    "search_that_returns": (S, "for n in range(2, 91):\n    if 91 % n == 0: return ev.equal(n * (91 // n), 91)\nev.equal('none', 'a factor')", "computed", ""),
    "try_else": (S, "try: 1 // 0\nexcept ZeroDivisionError as e: ev.equal(len(e.args), 1)\nelse: ev.equal('no error', 'an error')", "computed", ""),
    # One thing on both sides
    "same_name": (S, "lhs, rhs = x**2, x; ev.equal(lhs, lhs)", "vacuous", "with itself"),
    "same_element": (R, "for i in range(3): ev.close(grid[i], grid[i], rtol=1e-9)", "vacuous", "with itself"),
    "alias": (S, "lhs = x**2\nrhs = lhs\nev.equal(lhs, rhs)", "vacuous", "with itself"),
    "copy": (R, "ev.close(grid, grid.copy(), rtol=1e-9)", "vacuous", "with itself"),
    "earlier_value": (S, "n = 4\nbefore = n\nn = n * n // 4\nev.equal(before, n)", "computed", ""),
    "same_call": (S, "ev.equal(sympy.expand(x), sympy.expand(x))", "vacuous", "same call"),
    "own_mean": (R, "s = ev.rng.normal(5, 1, 99); ev.agrees(s, sum(s) / 99)", "vacuous", "own mean"),
    "own_round_mean": (R, "s = ev.rng.random(1000) < 0.5\np = float(s.mean())\nev.agrees(s, p)", "vacuous", "own mean"),
    "own_mean_subtracted": (R, "s = ev.rng.normal(5, 1, 99); ev.agrees(s - s.mean(), 0)\nwith ev.control('c'): ev.agrees(s, 0)", "vacuous", "own mean"),
    "same_labels": (R, "ev.less(Series(a=1, b=5), Series(a=2, b=6))", "sampled", ""),
    "labels_in_lists": (R, "ev.less([Series(a=1)], [Series(b=2)])", "error", "labels disagree"),
    # Nothing found
    "no_counterexample": (S, "ev.equal([n for n in range(50) if n * (n + 1) % 2], [])", "computed", ""),
    "none_collected": (S, "bad = []\nev.equal(bad, []); ev.equal(np.flatnonzero(grid < 0), []); ev.equal({n: 1 for n in bad}, {})", "computed", ""),
    "some_found": (S, "ev.equal(np.flatnonzero(grid > 1), [])", "refuted", ""),
    "both_routes_empty": (S, "ev.equal([n for n in range(0)], sorted([]))", "vacuous", "no elements"),
    "rare_event": (R, "ev.agrees((ev.rng.random(2000) < 1e-6).astype(float), 1e-6)", "vacuous", "more samples"),
    "rare_below_a_bound": (R, "ev.mean_at_most(np.zeros(2000), 0.01)", "statistical", ""),
    "too_rare_to_bound": (R, "ev.mean_at_most(np.zeros(2000), 1e-6)", "vacuous", "more samples"),
    "no_hits_of_a_common_event": (R, "ev.agrees(np.zeros(2000), 0.1)", "refuted", ""),
    # Rounding and one-sided tests
    "tight_order": (R, "ev.at_most(0.1 + 0.2, 0.3)", "inconclusive", "rounding error"),
    "tolerant_order": (R, "ev.at_most(0.1 + 0.2, 0.3, rtol=1e-12)", "sampled", ""),
    "past_the_tolerance": (R, "ev.at_most(0.3 + 1e-9, 0.3, rtol=1e-12)", "refuted", ""),
    "mean_at_its_bound": (R, "ev.mean_at_most(ev.rng.normal(1, 1, 400), 1)", "statistical", ""),
    "mean_below_its_bound": (R, "ev.mean_at_most(ev.rng.normal(-9, 1, 400), 1)", "statistical", ""),
    "mean_past_its_bound": (R, "ev.mean_at_most(ev.rng.normal(2, 1, 400), 1)", "refuted", ""),
    # Reported values
    "printed_beside_a_bound": (P, "print(ev.reported['gap']); ev.at_most(0.0002, 1.0); ev.reproduces('steps', 1201)", "vacuous", "gap"),
    "printed_and_reproduced": (P, "print(dict(ev.reported)); ev.reproduces('gap', 0.00039); ev.reproduces('steps', 1201)", "replayed", ""),
    "through_items": (P, "for name, typed in ev.reported.items(): ev.at_most(float(typed.strip('>')), {'gap': 0.0004, 'steps': 1201}[name])", "replayed", ""),
    "through_arithmetic": (P, "ev.close(0.000391 / float(ev.reported['gap']), 1, rtol=0.01); ev.reproduces('steps', 1201)", "replayed", ""),
    "on_both_sides": (P, "gap = float(ev.reported['gap']); ev.less(abs(0.000391 - gap), gap / 20); ev.reproduces('steps', 1201)", "replayed", ""),
    "against_itself": (P, "gap = ev.reported['gap']; ev.close(float(gap) + 1e-12, float(gap), rtol=1e-3); ev.reproduces('steps', 1201)", "vacuous", "gap"),
    "beside_a_timing": (P, "import time; print(ev.reported['gap']); ev.less(0, time.time_ns() / 7); ev.reproduces('steps', 1201)", "vacuous", "gap"),
    "echo": (P, "ev.reproduces('gap', float(ev.reported['gap'])); ev.reproduces('steps', 1201)", "vacuous", "follows the paper"),
    "echo_of_text": (P, "for name, typed in ev.reported.items(): ev.reproduces(name, typed)", "vacuous", "follows the paper"),
    "echo_with_noise": (P, "ev.reproduces('gap', float(Fraction(ev.reported['gap'])) + 1e-8 * ev.rng.random()); ev.reproduces('steps', 1201)", "vacuous", "gap"),
    "echo_of_a_bound": (P, "ev.reproduces('gap', 0.00039); ev.reproduces('steps', int(ev.reported['steps'][1:]) + 1)", "vacuous", "steps"),
    "second_miss": (P, "ev.reproduces('gap', 1); ev.reproduces('steps', 7)", "refuted", "gives 7"),
}  # fmt: skip


@pytest.fixture(scope="module")
def entries(new_folder):
    folder = new_folder()
    source = PRELUDE
    for name, (kind, body, _, _) in CASES.items():
        source += (
            f"\n@ledger.{kind}\ndef {name}(ev{', t' * ('given' in kind)}):\n{textwrap.indent(body, '    ')}\n"
        )
    folder.write("checks/cases.py", source)
    reported = {"reported": {"gap": "0.000390", "steps": ">1200"}}
    folder.claims(
        *(
            {"id": name, "check": f"checks.cases:{name}"} | (reported if case[0] == P else {})
            for name, case in CASES.items()
        )
    )
    folder.environment["PYTHONOPTIMIZE"] = "1"
    return folder.verify()


class TestOneRun:
    @pytest.mark.parametrize("name", CASES)
    def test_outcome(self, entries, name):
        *_, expected, words = CASES[name]
        entry = entries[name]
        told = f"{entry.get('reason')} {entry['checks'][0].get('witness')}"
        assert (entry["grade"] if entry["verdict"] == "holds" else entry["verdict"]) in expected.split(), told
        assert words in told
        assert (entry["grade"] is None) == (entry["verdict"] != "holds")

    def test_a_control_counts_once_by_name(self, entries):
        assert (entries["property"]["controls"], entries["mean"]["controls"]) == (1, 0)

    def test_a_guarantee_says_why_and_on_what_it_rests(self, entries):
        assert entries["complete"]["checks"][0]["complete"] == "These are all the cases."
        assert entries["complete"]["trusts"] == ["code"]
        assert "trusts" not in entries["integers"]

    def test_margins_are_recorded(self, entries):
        (close,) = entries["floats_are_no_guarantee"]["checks"][0]["comparisons"]
        assert close["tolerance"] == {"rtol": 1e-12, "atol": 0}
        assert close["margin"] == "error 5.6e-17, 0.019% of the tolerance"
        assert entries["basel"]["checks"][0]["digits"] == 40
        assert entries["property"]["checks"][0]["comparisons"][0]["cases"] == 100

    def test_a_censored_replay_counts_only_where_it_is_decided(self, entries):
        steps = entries["unpublished"]["checks"][0]["values"][1]
        assert [steps[key] for key in ("replays", "agreeing", "below", "above", "censored")] == [
            4,
            2,
            1,
            0,
            3,
        ]

    def test_the_source_is_kept(self, entries):
        assert entries["nothing"]["checks"][0]["source"] == "@ledger.symbolic\ndef nothing(ev):\n    pass"
        assert entries["property"]["checks"][0]["source"].endswith("rtol=1e-9)")
