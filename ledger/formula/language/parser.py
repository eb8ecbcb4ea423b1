"""Text to the tree of what was written, by precedence climbing. Nothing is handed to Python.

Names mean nothing yet: `f(x)` is a `call` named f, and `meaning.py` looks it up. The other nodes that only
this tree has are `chain` (its name lists the relations), `@`, `.T`, `index`, `tuple`, `list` and `keyword`.
"""

import re
from functools import lru_cache
from typing import NoReturn

from ledger.formula.language.faults import RESPELLINGS, FormulaError
from ledger.formula.language.terms import MINUS_ONE, ONE, RELATIONS, ZERO, Node

MAX_LENGTH = 20_000
MAX_DEPTH = 50
MAX_DIGITS = 4_000
MAX_ORDER = 20
KEYWORDS = frozenset({"and", "or", "not"})

_TOKEN = re.compile(
    r"""(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[^\W\d]\w*|\*\*|[=<>!]=|<<|>>|//|\.T\b"""
    r"""|'[-+]*'|"[-+]*"|\S"""
)
_COMPARISONS = RELATIONS | {">>", "<<"}
_SIDES = {"+": ONE, "-": MINUS_ONE, "+-": ZERO}
_USAGE = {
    "Sum": "Sum(term, (k, first, last))",
    "Product": "Product(factor, (k, first, last))",
    "Integral": "Integral(f, (x, low, high))",
    "ForAll": "ForAll(statement, (k, first, last))",
    "Expectation": "Expectation(e) for random symbols, Expectation(f, z) for a standard normal z, or"
    " Expectation(f, (z, mean, deviation))",
    "Limit": "Limit(f, x, point), with '+', '-' or '+-' as a fourth argument for the side",
    "Derivative": f"Derivative(f, x) or Derivative(f, x, order), with an order of at most {MAX_ORDER}",
    "Gradient": "Gradient(e, X), for a symbol X",
    "Subs": "Subs(e, t, value)",
}


def _number(token: str) -> Node:
    if len(token) <= MAX_DIGITS:
        if token.isdigit():
            return Node("num", ratio=(int(token), 1))
        mantissa, _, exponent = token.lower().partition("e")
        whole, _, decimals = mantissa.partition(".")
        digits, shift = int(whole + decimals), int(exponent or 0) - len(decimals)
        if abs(shift) <= MAX_DIGITS:
            return Node("num", (), token, (digits * 10**shift, 1) if shift >= 0 else (digits, 10**-shift))
    raise FormulaError(f"A number has more than {MAX_DIGITS} digits. Write it as a power, such as 10**5000.")


class Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(
                f"The formula has over {MAX_LENGTH} characters. Split it, or use a Python check."
            )
        self.tokens: list[str] = [*_TOKEN.findall(text), ""]
        self.at = 0
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def fail(self, expected: str) -> NoReturn:
        token, before = self.peek(), "".join(self.tokens[max(0, self.at - 6) : self.at])[-40:]
        where = f"after `{before}`" if before else "at the start"
        if not token:
            raise FormulaError(f"The formula ends {where}, where {expected} should follow.")
        if token in ("\\", "$"):
            raise FormulaError("A formula is not TeX. Write it as SymPy reads it, such as sqrt(x)/2.")
        if "".join(self.tokens[self.at : self.at + 2]) in ("=>", "=<"):
            raise FormulaError("Write an order as `>=` or `<=`. Put an implication's premise under `given`.")
        if token in RESPELLINGS and not (token.isascii() and token.isalpha()):
            raise FormulaError(f"`{token}` {where} is not part of a formula. Write `{RESPELLINGS[token]}`.")
        operand = (token[0].isalnum() or token == "(") and token not in KEYWORDS
        if before and (before[-1].isalnum() or before[-1] in ")]") and operand:
            raise FormulaError(f"An operator is missing {where}. A product is written with `*`, as in 2*x.")
        raise FormulaError(f"Unexpected {token[:40]!r} {where}. Write {expected} there.")

    def descend(self, levels: int = 1) -> None:
        self.depth += levels
        if self.depth > MAX_DEPTH:
            raise FormulaError(
                f"The formula nests over {MAX_DEPTH} levels deep. Split it into several claims."
            )

    def expression(self) -> Node:
        options = [self.conjunction()]
        while self.take("or"):
            options.append(self.conjunction())
        return Node("or", tuple(options)) if len(options) > 1 else options[0]

    def conjunction(self) -> Node:
        parts = [self.chain()]
        while self.take("and"):
            parts.append(self.chain())
        return Node("and", tuple(parts)) if len(parts) > 1 else parts[0]

    def chain(self) -> Node:
        if self.take("not"):
            self.descend()
            node = Node("not", (self.chain(),))
            self.depth -= 1
            return node
        sides, relations = [self.sum()], []
        while (token := self.tokens[self.at]) in _COMPARISONS:
            self.at += 1
            relations.append(token)
            sides.append(self.sum())
        return Node("chain", tuple(sides), " ".join(relations)) if relations else sides[0]

    def sum(self) -> Node:
        terms = [self.term()]
        while (token := self.tokens[self.at]) in ("+", "-"):
            self.at += 1
            terms.append(self.term() if token == "+" else Node("neg", (self.term(),)))
        return Node("add", tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self) -> Node:
        depth, factors = self.depth, [self.factor()]
        while (token := self.tokens[self.at]) in ("*", "/", "@"):
            self.at += 1
            if token == "@":
                self.descend()
                factors = [Node("@", (_product(factors), self.factor()))]
            else:
                factors.append(self.factor() if token == "*" else Node("inv", (self.factor(),)))
        self.depth = depth
        return _product(factors)

    def factor(self) -> Node:
        depth = self.depth
        self.descend()
        if (token := self.tokens[self.at]) in ("+", "-"):
            self.at += 1
            node = self.factor() if token == "+" else Node("neg", (self.factor(),))
        else:
            node = self.atom(token)
            while (token := self.tokens[self.at]) == ".T" or (token == "[" and node.op != "num"):
                self.at += 1
                self.descend()
                node = Node(".T", (node,)) if token == ".T" else Node("index", (node, *self.sequence("]")))
            if token in ("**", "^"):
                self.at += 1
                node = Node("pow", (node, self.factor()))
        self.depth = depth
        return node

    def atom(self, token: str) -> Node:
        if token.isidentifier() and token not in KEYWORDS:
            self.at += 1
            if not self.take("("):
                return Node("sym", (), token)
            return self.binder(token) if token in _USAGE else Node("call", self.sequence(")"), token)
        if self.take("("):
            items = self.sequence(")")
            return items[0] if len(items) == 1 and self.tokens[self.at - 2] != "," else Node("tuple", items)
        if self.take("["):
            return Node("list", self.sequence("]"))
        if token in ("", ".", ".T") or token[0] not in "0123456789.":
            self.fail("a number, a name or `(`")
        self.at += 1
        return _number(token)

    def sequence(self, closer: str) -> tuple[Node, ...]:
        items = []
        while not self.take(closer):
            if (keyword := self.peek()).isidentifier() and self.tokens[self.at + 1] == "=":
                self.at += 2
                items.append(Node("keyword", (self.expression(),), keyword))
            else:
                items.append(self.expression())
            if not self.take(",") and self.peek() != closer:
                self.fail(f"`,` or `{closer}`")
        return tuple(items)

    def misused(self, name: str) -> NoReturn:
        raise FormulaError(f"`{name}` is not written in its form. Write {_USAGE[name]}.")

    def binder(self, name: str) -> Node:
        node = self.expression()
        if self.peek() not in (",", ")"):
            self.fail("`,`")
        if name == "Expectation" and self.take(")"):
            return Node("call", (node,), name)
        if not self.take(","):
            self.misused(name)
        if name == "Limit":
            return self.limit(node)
        rest = self.sequence(")")
        if name in ("Subs", "Gradient"):
            if len(rest) != (2 if name == "Subs" else 1) or rest[0].op != "sym":
                self.misused(name)
            return Node(name, (node, rest[-1]), rest[0].name)
        clauses: list[list[Node]] = []
        for item in rest:
            if name == "Derivative" and clauses and item.op == "num":
                clauses[-1].append(item)
            else:
                clauses.append(list(item.args) if item.op in ("tuple", "list") else [item])
        for clause in clauses or [[]]:
            node = self.bound(name, node, clause)
        return node

    def bound(self, name: str, node: Node, clause: list[Node]) -> Node:
        if not clause or clause[0].op != "sym":
            self.misused(name)
        variable, *rest = clause
        if name == "Derivative":
            order, denominator = rest[0].ratio if rest else (1, 1)
            if len(rest) > 1 or denominator != 1 or not 1 <= order <= MAX_ORDER:
                self.misused(name)
            self.descend(order)
            for _ in range(order):
                node = Node(name, (node, variable), variable.name)
            return node
        if name == "Expectation" and not rest:
            rest = [ZERO, ONE]
        if len(rest) != 2:
            self.misused(name)
        self.descend()
        return Node(name, (node, *rest), variable.name)

    def limit(self, body: Node) -> Node:
        variable = self.expression()
        if variable.op != "sym" or not self.take(","):
            self.misused("Limit")
        point, side = self.expression(), "+"
        if self.take(","):
            if self.take("dir") and not self.take("="):
                self.misused("Limit")
            side = self.peek()[1:-1]
            self.at += side in _SIDES
        if side not in _SIDES or not self.take(")"):
            self.misused("Limit")
        return Node("Limit", (body, point, _SIDES[side]), variable.name)


def _product(factors: list[Node]) -> Node:
    return Node("mul", tuple(factors)) if len(factors) > 1 else factors[0]


@lru_cache(maxsize=256)  # a formula is parsed for its meaning, and again for its TeX
def parse_expression(text: str) -> Node:
    parser = Parser(text)
    node = parser.expression()
    if parser.peek() == ",":
        parser.fail("`and`")
    if parser.peek():
        parser.fail("an operator")
    return node


def is_statement(text: str) -> bool:
    """Whether `text` is, as it stands, a relation or a `ForAll`, or several with connectives."""
    try:
        return parse_expression(text).op in ("chain", "ForAll", *KEYWORDS)
    except FormulaError:
        return False
