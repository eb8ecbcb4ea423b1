"""A statement as TeX, exactly as it was written."""

import re
from collections.abc import Container, Sequence

from ledger.formula.language.parser import parse_expression
from ledger.formula.language.statement import Statement
from ledger.formula.language.terms import BINDERS, Node, call, num
from ledger.formula.theory.functions import CONSTANTS, FUNCTIONS
from ledger.formula.theory.kinds import KINDS
from ledger.formula.theory.operations import OPERATIONS, SIZED

_RELATIONS = {
    "==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">",
    ">>": r"\succeq", "<<": r"\preceq",
}  # fmt: skip
_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|rho|sigma|tau|upsilon|phi|chi|psi"
    "|omega|Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Phi|Psi|Omega|ell"
)
_SUBSCRIPTED = re.compile(r"([^\W\d_]+)(?:_([^\W_]+)|([0-9]+))")
_LOOSE = frozenset({"add", "neg", "Sum", "Product", "Integral", "Limit", "Derivative", "Gradient"})
_LOGIC = ("or", "and", "not")
_OWN_FORMS = {
    "Expectation": r"\mathbb{E}\left[#0\right]",
    "Probability": r"\mathbb{P}\left(#0\right)",
    "O": r"O\left(#0\right)",
}
_ROW_LENGTH = 4  # symbols on one row


def to_tex(statement: Statement) -> str:
    r"""The symbols, definitions, hypotheses and conclusion as one statement. A plain one takes one row.

    >>> from ledger.formula.syntax import parse
    >>> print(to_tex(parse("x^2 >= 0", {"x": "real"})))
    {x}^{2} \ge 0 \qquad \text{for } x \in \mathbb{R}
    """
    setter, source = typesetter_for(statement), statement.source
    symbols = [setter.declaration(name, kind) for name, kind in source.get("for", {}).items()]
    lines = [setter.tex(parse_expression(line)) for line in source["formula"]]
    if len(lines) == 1 and len(symbols) <= _ROW_LENGTH and not (source.get("let") or source.get("given")):
        return lines[0] + (r" \qquad \text{for } " + r",\; ".join(symbols) if symbols else "")
    rows = [r",\; ".join(symbols[i : i + _ROW_LENGTH]) for i in range(0, len(symbols), _ROW_LENGTH)]
    definitions = [
        f"{setter.tex(parse_expression(head))} := {setter.tex(parse_expression(body))}"
        for head, body in source.get("let", {}).items()
    ]
    hypotheses = [setter.tex(parse_expression(text)) for text in source.get("given", ())]
    parts = {"for": rows, "let": definitions, "given": hypotheses, "then": lines}
    labelled = [
        (rf"\text{{{word}}}\quad " if not place else "") + f"& {row}"
        for word, part in parts.items()
        for place, row in enumerate(part)
    ]
    return r"\begin{aligned} " + r" \\ ".join(labelled) + r" \end{aligned}"


def typesetter_for(statement: Statement) -> "Typesetter":
    heads = [parse_expression(head) for head in statement.source.get("let", {})]
    sorts = {name: declared.term.shape.sort for name, declared in statement.symbols.items()}
    functions = {name for name, sort in sorts.items() if sort == "function"}
    arrays = {name for name, sort in sorts.items() if sort == "array"}
    return Typesetter(functions | {head.name for head in heads if head.args}, arrays)


def symbol(name: str) -> str:
    if _GREEK.fullmatch(name):
        return rf"{{\{name}}}"
    if parts := _SUBSCRIPTED.fullmatch(name):
        return f"{{{symbol(parts[1])}_{{{symbol(parts[2] or parts[3])}}}}}"
    if name.isascii() and (name.isdigit() or (len(name) == 1 and name != "_")):
        return name
    escaped = name.replace("_", r"\_")
    return rf"\textit{{{escaped}}}"


def _bracket(tex: str) -> str:
    return rf"\left({tex}\right)"


def _filled(template: str, parts: Sequence[str]) -> str:
    return re.sub(r"#(\d)", lambda match: parts[int(match[1])], template)


class Typesetter:
    """Sets the tree of what was written. `own` names the author's functions, which hide ours."""

    def __init__(self, own: Container[str], arrays: Container[str]) -> None:
        self.own, self.arrays = own, arrays

    def declaration(self, name: str, kind: str | Sequence[str]) -> str:
        ends = () if isinstance(kind, str) else tuple(map(parse_expression, kind))
        return self._member(
            symbol(name), parse_expression(kind) if isinstance(kind, str) else Node("list", ends), name
        )

    def _member(self, x: str, kind: Node, name: str = "") -> str:
        parts = [self.tex(arg) for arg in kind.args if arg.op != "keyword"]
        if kind.op == "list":
            opening, closing = ("(" if "infty" in parts[0] else "["), (")" if "infty" in parts[1] else "]")
            return rf"{x} \in \left{opening}{parts[0]}, {parts[1]}\right{closing}"
        inner = kind.args[-1] if kind.args else Node("sym", name="real")
        if kind.name == "sequence":
            return self._member(rf"{{{x}}}_{{0}}, {{{x}}}_{{1}}, \ldots", inner)
        if kind.name == "random":
            return self._member(x, inner) + r" \text{ random}"
        if kind.name == "iid":
            return (
                self._member(rf"{{{x}}}_{{1}}, \ldots, {{{x}}}_{{{parts[0]}}}", inner)
                + r" \text{ independent}"
            )
        rows = [row for row in KINDS.get(kind.name, ()) if len(row.parameters) == len(parts)]
        if not rows:  # a kind that only lemmas have
            return x
        row = rows[-1] if name in self.arrays else rows[0]  # the two forms of `Normal`
        extras = [
            _filled(
                OPERATIONS[arg.name].tex.replace(r"#0 \text{ is }", r",\ "), ["", self.operand(arg.args[0])]
            )
            for arg in kind.args
            if arg.op == "keyword"
        ]
        return _filled(row.tex, parts).replace("#x", x) + "".join(extras)

    def operand(self, node: Node) -> str:
        loose = node.op in _LOOSE or node.op in _LOGIC or node.op == "chain"
        return _bracket(self.tex(node)) if loose else self.tex(node)

    def _base(self, node: Node) -> str:
        """What a superscript or a subscript is attached to."""
        plain = node.op in ("sym", "index") or (node.op == "num" and "e" not in node.name.lower())
        bars = node.op == "call" and node.name in ("norm", "Abs", "abs", "dot") and node.name not in self.own
        return f"{{{self.tex(node) if plain or bars else _bracket(self.tex(node))}}}"

    def _factors(self, nodes: Sequence[Node]) -> str:
        if len(nodes) == 1:
            return self.tex(nodes[0])
        parts = [self.operand(node) for node in nodes]
        return parts[0] + "".join(
            (r" \cdot " if re.match(r"\{*([0-9.]|\\frac|\\left\()", part) else r" \, ") + part
            for part in parts[1:]
        )

    def tex(self, node: Node) -> str:
        args = node.args
        match node.op:
            case "num":
                mantissa, _, exponent = (node.name or str(node.ratio[0])).lower().partition("e")
                return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa
            case "sym":
                words = {"defined": "the formula has a value", "True": "true", "False": "false"}.get(
                    node.name
                )
                return rf"\text{{{words}}}" if words else CONSTANTS.get(node.name) or symbol(node.name)
            case "add":
                signed = (self.tex(arg) if arg.op == "neg" else f"+ {self.operand(arg)}" for arg in args)
                return " ".join(signed).removeprefix("+ ")
            case "neg":
                return f"- {self.operand(args[0])}"
            case "mul":
                top = self._factors([arg for arg in args if arg.op != "inv"])
                bottom = [arg.args[0] for arg in args if arg.op == "inv"]
                return rf"\frac{{{top}}}{{{self._factors(bottom)}}}" if bottom else top
            case "@":
                return rf"{self.operand(args[0])} \, {self.operand(args[1])}"
            case "pow":
                return f"{self._base(args[0])}^{{{self.tex(args[1])}}}"
            case ".T":
                return rf"{self._base(args[0])}^{{\top}}"
            case "index":
                return f"{self._base(args[0])}_{{{', '.join(map(self.tex, args[1:]))}}}"
            case "chain":
                links = (
                    f" {_RELATIONS[word]} {self._side(side)}"
                    for word, side in zip(node.name.split(), args[1:], strict=True)
                )
                return self._side(args[0]) + "".join(links)
            case "and" | "or":
                parts = (self.operand(arg) if arg.op in _LOGIC else self.tex(arg) for arg in args)
                return rf" \;\text{{{node.op}}}\; ".join(parts)
            case "not":
                return rf"\text{{not}}\; {self.operand(args[0])}"
        if node.op in BINDERS:
            return self._binder(node)
        return self._call(node) if node.op == "call" else _bracket(", ".join(map(self.tex, args)))

    def _side(self, node: Node) -> str:
        last = node.args[-1] if node.op == "add" else node
        if last.op == "call" and last.name == "O" and "O" not in self.own and len(last.args) == 2:
            variable, point = map(self.tex, last.args[1].args)
            return rf"{self.tex(node)} \quad \text{{as }} {variable} \to {point}"
        return self.tex(node)

    def _binder(self, node: Node) -> str:
        variable, (body, *rest) = symbol(node.name), node.args
        inner = self.tex(body) if body.op == node.op else self.operand(body)
        first, last = self.tex(rest[0]), self.tex(rest[-1])
        match node.op:
            case "Integral":
                return rf"\int_{{{first}}}^{{{last}}} {inner} \, \mathrm{{d}}{variable}"
            case "Derivative":
                return rf"\frac{{\partial}}{{\partial {variable}}} {inner}"
            case "Gradient":
                return rf"\nabla_{{{variable}}} {inner}"
            case "Subs":
                return rf"\left. {self.tex(body)} \right|_{{{variable} = {first}}}"
            case "ForAll":
                span = (
                    rf"{variable} \ge {first}"
                    if rest[1].name == "oo"
                    else rf"{first} \le {variable} \le {last}"
                )
                return rf"\left({self.tex(body)} \;\text{{ for all integers }} {span}\right)"
            case "Expectation":
                law = rf"\mathcal{{N}}\left({first}, {self.tex(call('pow', rest[1], num(2)))}\right)"
                return rf"\mathbb{{E}}_{{{variable} \sim {law}}}\left[{self.tex(body)}\right]"
            case "Limit":
                side = "" if first.endswith(r"\infty") else {1: "+", -1: "-", 0: ""}[rest[1].ratio[0]]
                point = f"{{{self.operand(rest[0])}}}^{{{side}}}" if side else first
                return rf"\lim_{{{variable} \to {point}}} {inner}"
        operator = r"\sum" if node.op == "Sum" else r"\prod"
        return f"{operator}_{{{variable} = {first}}}^{{{last}}} {inner}"

    def _call(self, node: Node) -> str:
        name, args = node.name, node.args
        parts = [self.tex(arg) for arg in args]
        if name in self.own:
            return symbol(name) + _bracket(", ".join(parts))
        if name == "inv":
            return f"{self._base(args[0])}^{{-1}}"
        if name in ("outer", "hadamard"):
            parts = [self.operand(arg) for arg in args]
        if name == "Differential" and len(args) > 2:
            order = f"^{{{len(args) - 2}}}" if len(args) > 3 else ""
            along = ", ".join(parts[2:])
            return rf"\mathrm{{D}}{order}_{{{parts[1]}}}{_bracket(parts[0])}\left[{along}\right]"
        if name == "Piecewise":
            cases = (
                rf"{self.tex(value)} & "
                + (
                    r"\text{otherwise}"
                    if condition.name == "True"
                    else rf"\text{{if }} {self.tex(condition)}"
                )
                for value, condition in (case.args for case in args)
            )
            return r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}"
        if name == "block":
            rows = (" & ".join(map(self.tex, row.args)) for row in args[0].args)
            return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
        if name == "hyper":
            upper, lower = (group.args if group.op in ("tuple", "list") else (group,) for group in args[:2])
            groups = (", ".join(map(self.tex, group)) or "-" for group in (upper, lower, args[2:]))
            return f"{{}}_{{{len(upper)}}}F_{{{len(lower)}}}{_bracket('; '.join(groups))}"
        if name in SIZED:
            return f"{{{SIZED[name][1]}_{{{', '.join(parts[1:] if name == 'basis' else parts)}}}}}"
        row = OPERATIONS.get(name) or FUNCTIONS.get((name, len(args))) or FUNCTIONS.get((name, 2))
        form = _OWN_FORMS.get(name) or (row.tex if row else "")
        if "#" in form:
            return _filled(form, parts)
        escaped = name.replace("_", r"\_")
        return (form or rf"\operatorname{{{escaped}}}") + _bracket(", ".join(parts))
