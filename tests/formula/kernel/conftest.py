import pytest

from ledger.formula.kernel.check import check
from ledger.formula.kernel.refusal import Rejected
from ledger.formula.language.meaning import Reader, written
from ledger.formula.language.statement import read_statement
from ledger.formula.language.terms import NUMBER, sym
from ledger.formula.tactics.encoding import encode
from ledger.formula.theory.lemmas import lemma


class Case:
    """A statement on one line, as in "x y: real; n: size | x > 0; y > 0 | x*y > 0", and proofs by hand.

    A step is [rule, [arguments], *sub-proofs]. An argument is a formula, or plain text after a `$`. It may
    name the kernel's own symbols: `_1` is the first fresh one, `X_1` the value of X at the first outcome,
    and `HOLE` the hole in a frame (or `HOLE_x`, with the shape of x).
    """

    def __init__(self, line):
        symbols, given, formula = (part.strip() for part in line.split("|"))
        row = lemma("", symbols, given=given)
        self.source = {"formula": formula.split("; "), "for": row.kinds, "given": list(row.given)}
        self.statement = read_statement(self.source, internal=True)
        declared = {name: symbol.term for name, symbol in self.statement.symbols.items()}
        self.names = {"HOLE": sym("@"), **{f"_{n}": sym(f"@{n}", NUMBER) for n in (1, 2, 3)}, **declared}
        for name, term in declared.items():
            self.names |= {f"{name}_1": sym(f"{name}@1", term.shape), f"HOLE_{name}": sym("@", term.shape)}

    def term(self, text):
        return Reader(self.names, internal=True).term(written(text))

    def certificate(self, steps):
        def argument(item):
            if isinstance(item, dict):
                return {name: argument(part) for name, part in item.items()}
            if isinstance(item, list):
                return [argument(part) for part in item]
            if isinstance(item, str):
                return item[1:] if item.startswith("$") else self.term(item)
            return item

        def proof(steps):
            return [[rule, argument(given), *map(proof, branches)] for rule, given, *branches in steps]

        return encode(proof(steps))

    def check(self, *steps):
        return check(self.statement, self.certificate(steps))

    def accepts(self, *steps):
        try:
            return all(self.check(*steps).proved)
        except Rejected:
            return False


@pytest.fixture(scope="session")
def case():
    return Case
