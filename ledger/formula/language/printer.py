"""A term as text that could be typed, for messages and for a hypothesis to paste."""

from ledger.formula.language.terms import HALF, RELATIONS, TRUE, Node, literal
from ledger.formula.theory.operations import SIZED

MAX_LENGTH = 2_000
_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_RENAMED = {"inverse": "inv", "mean": "Expectation"}


def to_text(node: Node) -> str:
    """The term in the author's symbols, cut short if it is very long.

    >>> from ledger.formula.language.meaning import open_term
    >>> to_text(open_term("sqrt(1 - x)/(2*y) != 1"))
    'sqrt(1 - x)/(2*y) != 1'
    """
    return _Printer().text(node, _OR)


class _Printer:
    def __init__(self) -> None:
        self.done: dict[Node, tuple[str, int]] = {}

    def text(self, node: Node, least: int = _OR) -> str:
        if node not in self.done:
            text, level = self._print(node)
            self.done[node] = text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH] + "...", level
        text, level = self.done[node]
        return text if level >= least else f"({text})"

    def _print(self, node: Node) -> tuple[str, int]:
        op, args, text = node.op, node.args, self.text
        match op:
            case "num":
                if max(part.bit_length() for part in node.ratio) > 4 * MAX_LENGTH:
                    return "...", _ATOM
                return repr(node), _PRODUCT if node.ratio[1] != 1 else _SIGN if node.ratio[0] < 0 else _ATOM
            case "or" | "and":
                level = _OR if op == "or" else _AND
                return f" {op} ".join(text(arg, level) for arg in args), level
            case "not":
                return f"not {text(args[0], _NOT)}", _NOT
            case "surely":
                return self._print(args[0])
            case "psd":
                return f"{text(args[0], _SUM)} >> 0", _RELATION
            case "add":
                terms = [text(arg, _PRODUCT) for arg in args]
                return terms[0] + "".join(
                    f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in terms[1:]
                ), _SUM
            case "neg":
                return f"-{text(args[0], _PRODUCT)}", _PRODUCT
            case "mul" | "scale":
                factors = [
                    f"/{text(arg.args[0], _POWER)}"
                    if arg.op == "inv"
                    else f"/{arg.ratio[1]}"
                    if i and arg.op == "num" and arg.ratio[0] == 1 < arg.ratio[1] < 10**9
                    else f"*{text(arg, _PRODUCT if not i else _POWER)}"
                    for i, arg in enumerate(args)
                ]
                return ("1" * (args[0].op == "inv") + "".join(factors)).removeprefix("*"), _PRODUCT
            case "inv":
                return f"1/{text(args[0], _POWER)}", _PRODUCT
            case "matmul":
                return f"{text(args[0], _PRODUCT)} @ {text(args[1], _POWER)}", _PRODUCT
            case "pow" if args[1] is HALF:
                inner = args[0]
                is_norm = inner.op == "dot" and inner.args[0] is inner.args[1]
                return (f"norm({text(inner.args[0])})" if is_norm else f"sqrt({text(inner)})"), _ATOM
            case "pow" | "matrix_power":
                return f"{text(args[0], _ATOM)}**{text(args[1], _ATOM)}", _POWER
        if op in RELATIONS:
            return f"{text(args[0], _SUM)} {op} {text(args[1], _SUM)}", _RELATION
        return self._applied(node), _ATOM

    def _applied(self, node: Node) -> str:
        op, args, text = node.op, node.args, self.text
        parts = [text(arg) for arg in args]
        match op:
            case "transpose":
                return f"{text(args[0], _ATOM)}.T"
            case "term":
                return f"{parts[0]}[{parts[1]}]"
            case "apply":
                return f"{parts[0]}({parts[1]})"
            case "dot" if args[0].op == "basis":
                whole, indices = args[1], [args[0].args[0]]
                if whole.op == "matmul" and whole.args[1].op == "basis":
                    whole, indices = whole.args[0], [*indices, whole.args[1].args[0]]
                return f"{text(whole, _ATOM)}[{', '.join(map(text, indices))}]"
            case "mean" if args[0].op == "piecewise" and list(map(literal, args[0].args[1:])) == [1, 0]:
                return f"Probability({text(args[0].args[0])})"
            case "piecewise":
                otherwise = "" if args[2].op == "undefined" else f", ({parts[2]}, {text(TRUE)})"
                return f"Piecewise(({parts[1]}, {parts[0]}){otherwise})"
            case "hyper":
                count = int(node.name)
                return f"hyper([{', '.join(parts[:count])}], [{', '.join(parts[count:-1])}], {parts[-1]})"
            case "Derivative" | "Gradient":
                slope = f"{op}({parts[0]}, {node.name})"
                return slope if parts[1] == node.name else f"Subs({slope}, {node.name}, {parts[1]})"
            case "Limit":
                side = {1: "+", -1: "-"}.get(literal(args[2]) or 0, "+-")
                return f"Limit({parts[0]}, {node.name}, {parts[1]}, '{side}')"
            case "bounded":
                return f"({parts[0]} == O(1, ({node.name}, {parts[1]})))"
            case "Sum" | "Product" | "Integral" | "ForAll" | "Expectation":
                return f"{op}({parts[0]}, ({node.name}, {parts[1]}, {parts[2]}))"
        if op in SIZED:
            parts = [*map(str, node.shape.sizes[: 1 if op == "eye" else 2]), *parts]
        return f"{node.name or _RENAMED.get(op, op)}({', '.join(parts)})" if parts else node.name or op
