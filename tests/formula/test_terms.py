from ledger.formula.language import terms
from ledger.formula.language.terms import add, neg, num, sym


def test_equal_terms_stay_one_object_while_unused_ones_are_forgotten():
    kept = neg(add(sym("x"), num(10**30)))
    terms._sweep()
    room = 2 * len(terms._NODES) + terms._FEWEST_SWEPT
    for n in range(room):
        neg(add(sym("y"), num(n + 10**40)))
    assert len(terms._NODES) < room + 100
    assert neg(add(sym("x"), num(10**30))) is kept
