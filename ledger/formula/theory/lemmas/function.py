"""The inequalities that characterise each class of functions (Taylor, Hendrickx and Glineur, 2017)."""

from ledger.formula.theory.lemmas import lemma

_POINTS = "x y: vector(n)"
_GAP = "f(x) - f(y) - dot(grad(f, y), x - y)"
_CHANGE = "grad(f, x) - grad(f, y)"

# fmt: off
LEMMAS = (
    lemma("function.convex", f"n: size; f: convex(n); {_POINTS}", f"{_GAP} >= 0"),
    lemma("function.strongly-convex", f"n: size; mu: real; f: convex(n, strong=mu); {_POINTS}",
          f"{_GAP} >= mu/2*norm(x - y)**2"),
    lemma("function.smooth", f"n: size; L: real; f: smooth(n, L); {_POINTS}",
          f"4*L*({_GAP} + L/2*norm(x - y)**2) >= norm({_CHANGE} + L*(x - y))**2"),
    lemma("function.smooth-convex", f"n: size; L: real; f: convex(n, smooth=L); {_POINTS}",
          f"2*L*({_GAP}) >= norm({_CHANGE})**2"),
    lemma("function.smooth-strongly-convex",
          f"n: size; mu L: real; f: convex(n, strong=mu, smooth=L); {_POINTS}",
          f"2*(L - mu)*({_GAP} - mu/2*norm(x - y)**2) >= norm({_CHANGE} - mu*(x - y))**2"),
    lemma("function.descent", f"n: size; L: real; f: smooth(n, L); {_POINTS}",
          f"{_GAP} <= L/2*norm(x - y)**2", f"{_GAP} >= -L/2*norm(x - y)**2"),
    lemma("function.lipschitz", "n: size; G: real; f: convex(n, lipschitz=G); x: vector(n)",
          "norm(grad(f, x))**2 <= G**2"),
)
# fmt: on
