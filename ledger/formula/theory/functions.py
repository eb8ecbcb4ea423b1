"""The functions that a formula may name. Adding one is adding one row to `_ROWS`."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Function(NamedTuple):
    """One row. Its formulas are written in the formula language, over the signature's parameters.

    A row needs `means` or `ball`, unless `arithmetic.py` defines it. The other columns make more provable.
    """

    signature: str
    tex: str = ""  # with #0, #1, ... for the arguments
    means: str = ""  # an equal expression, defined wherever the function is
    ball: Callable[..., Any] | None = None  # an Arb enclosure; real for real arguments off the cut
    cut: str = ""  # the function is meromorphic wherever this avoids (-oo, 0]
    entire: bool = False  # the cut closes when the first argument is an integer
    slope: str = ""  # the derivative in the last argument; `0/s` marks that the formula fails at s = 0
    finite: str = ""  # an equal expression for a natural first argument
    far: str = ""  # equal for real arguments, the last at least 2, with each `theta` somewhere in [0, 1]
    near: str = ""  # equal except at isolated points: it exposes a pole or a removable singularity
    mirror: str = ""  # equal for a real last argument, in terms of the function at its negative
    bounds: tuple[int | None, int | None] = (None, None)  # of its real values
    trend: int = 0  # 1 if it increases and -1 if it decreases, on the one interval where it is real
    sign: str = ""  # where the function is real it has this expression's sign
    positive: str = ""  # for real arguments, the function is positive wherever this is
    nonzero: bool = False  # wherever it has a value
    whole: bool = False  # its values at integers are integers
    domain: str = ""  # exactly where it has a value
    defined_if: str = ""  # where it surely has a value, if `domain` is not given

    @property
    def primitive(self) -> bool:
        """Whether it is evaluated in its own right, and is not merely another name for its `means`."""
        return self.ball is not None or not self.means or self.name == "fibonacci"

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def parameters(self) -> list[str]:
        return self.signature.partition("(")[2].rstrip(")").split(", ")


def _method(name: str) -> Callable[..., Any]:
    """Arb's method of that name, called on the last argument with the others in order."""
    return lambda *args: getattr(args[-1], name)(*args[:-1])


_STIRLING = (
    "(x-1/2)*log(x) - x + log(2*pi)/2 + 1/(12*x) - 1/(360*x**3) + 1/(1260*x**5) - 1/(1680*x**7)"
    " + theta/(1188*x**9)"
)
_HARMONIC = (
    "log(x) + EulerGamma + 1/(2*x) - 1/(12*x**2) + 1/(120*x**4) - 1/(252*x**6) + 1/(240*x**8)"
    " - theta/(132*x**10)"
)
_ERFC = "exp(-x**2)/(x*sqrt(pi))*(1 - 1/(2*x**2) + 3/(4*x**4) - 15*theta/(8*x**6))"
_SI_F = "(1/x - 2/x**3 + 24/x**5 - 720/x**7 + 40320*theta/x**9)"
_SI_G = "(1/x**2 - 6/x**4 + 120/x**6 - 5040/x**8 + 362880*theta/x**10)"
# Hankel's expansions: each remainder is a fraction of the first term left out, for orders below 12.
_HANKEL = "rf(1/2-n, {0})*rf(1/2+n, {0})/(factorial({0})*(-2*x)**({0}))"
_P, _Q = (
    f"(Sum((-1)**k*{_HANKEL.format(f'2*k+{odd}')}, (k, 0, 5)) + theta*{_HANKEL.format(12 + odd)})"
    for odd in (0, 1)
)
_PHASE, _LOW_ORDER = "(x-n*pi/2-pi/4)", "0/Max(0, 144-n**2)"
_JACOBI = "Sum(rf(a+k+1, n-k)*rf(a+b+n+1, k)/(factorial(k)*factorial(n-k))*((x-1)/2)**k, (k, 0, n))"

ALL, _NATURAL, _NO_POLE = "True", "integer(n) and n >= 0", "not integer(x) or re(x) > 0"
F, M = Function, _method
# fmt: off
_ROWS = (
    # Elementary
    F("sqrt(x)", r"\sqrt{#0}", "x**(1/2)"),
    F("cbrt(x)", r"\sqrt[3]{#0}", "x**(1/3)"),
    F("root(x, n)", r"\sqrt[{#1}]{#0}", "x**(1/n)"),
    F("Rational(p, q)", r"\frac{#0}{#1}", "p/q"),
    F("S(x)", r"\left(#0\right)", "x"),
    F("exp(x)", r"\exp", ball=M("exp"), slope="exp(x)", bounds=(0, None), trend=1, domain=ALL, nonzero=True),
    F("log(x)", r"\log", ball=M("log"), cut="x", slope="1/x", sign="x-1", trend=1, domain="x != 0"),
    F("log(x, b)", r"\log_{#1}\left(#0\right)", "log(x)/log(b)"),
    F("ln(x)", r"\ln", "log(x)"),
    F("LambertW(x)", "W", ball=M("lambertw"), cut="x+exp(-1)", slope="exp(-LambertW(x))/(1+LambertW(x))",
      sign="x", trend=1, domain=ALL),
    # Trigonometric and hyperbolic
    F("sin(x)", r"\sin", "(exp(I*x)-exp(-I*x))/(2*I)", M("sin"), slope="cos(x)", bounds=(-1, 1), domain=ALL),
    F("cos(x)", r"\cos", "(exp(I*x)+exp(-I*x))/2", M("cos"), slope="-sin(x)", bounds=(-1, 1), domain=ALL),
    F("tan(x)", r"\tan", "sin(x)/cos(x)", M("tan"), slope="1+tan(x)**2", domain="cos(x) != 0"),
    F("cot(x)", r"\cot", "cos(x)/sin(x)"),
    F("sec(x)", r"\sec", "1/cos(x)"),
    F("csc(x)", r"\csc", "1/sin(x)"),
    F("sinc(x)", ball=M("sinc"), slope="-x*hyper((), (5/2,), -x**2/4)/3", near="sin(x)/x", bounds=(-1, 1),
      domain=ALL),
    F("sinh(x)", r"\sinh", "(exp(x)-exp(-x))/2", M("sinh"), slope="cosh(x)", sign="x", trend=1,
      domain=ALL),
    F("cosh(x)", r"\cosh", "(exp(x)+exp(-x))/2", M("cosh"), slope="sinh(x)", bounds=(1, None),
      domain=ALL, positive="1"),
    F("tanh(x)", r"\tanh", "1-2/(exp(2*x)+1)", M("tanh"), slope="sech(x)**2", bounds=(-1, 1), trend=1,
      sign="x", domain="cosh(x) != 0"),
    F("coth(x)", r"\coth", "cosh(x)/sinh(x)"),
    F("sech(x)", means="1/cosh(x)", ball=M("sech"), slope="-sech(x)*tanh(x)", bounds=(0, 1),
      domain="cosh(x) != 0", positive="1"),
    F("csch(x)", means="1/sinh(x)"),
    # Their inverses
    F("asin(x)", r"\arcsin", "-I*log(I*x+sqrt(1-x**2))", mirror="-asin(-x)",
      ball=M("asin"), cut="1-x**2", slope="1/sqrt(1-x**2)", bounds=(-2, 2), sign="x",
      near="2*atan(x/(1+sqrt(1-x**2)))", trend=1, domain=ALL),
    F("acos(x)", r"\arccos", "pi/2-asin(x)", M("acos"), cut="1-x**2", slope="-1/sqrt(1-x**2)", trend=-1,
      domain=ALL),
    F("atan(x)", r"\arctan", "I*(log(1-I*x)-log(1+I*x))/2",
      ball=M("atan"), cut="1+x**2", slope="1/(1+x**2)", far="pi/2-atan(1/x)",
      mirror="-atan(-x)", bounds=(-2, 2), sign="x", trend=1, domain="1+x**2 != 0"),
    F("acot(x)", slope="-1/(1+x**2) + 0/x", near="atan(1/x)", domain="1+x**2 != 0"),
    F("asec(x)", means="acos(1/x)"),
    F("acsc(x)", means="asin(1/x)"),
    F("atan2(y, x)", domain="real(x) and real(y) and (x != 0 or y != 0)"),
    F("asinh(x)", means="log(x+sqrt(x**2+1))", ball=M("asinh"), cut="1+x**2", slope="1/sqrt(1+x**2)",
      sign="x", trend=1, domain=ALL),
    F("acosh(x)", means="log(x+sqrt(x+1)*sqrt(x-1))", ball=M("acosh"), cut="x-1",
      slope="1/(sqrt(x-1)*sqrt(x+1))", trend=1, domain=ALL),
    F("atanh(x)", means="(log(1+x)-log(1-x))/2", ball=M("atanh"), cut="1-x**2", slope="1/(1-x**2)",
      sign="x", trend=1, domain="1-x**2 != 0"),
    F("acoth(x)", slope="1/(1-x**2) + 0/x", near="atanh(1/x)", domain="1-x**2 != 0"),
    F("asech(x)", means="acosh(1/x)"),
    F("acsch(x)", means="asinh(1/x)"),
    # Kinks, jumps and parts
    F("Abs(x)", r"\left|#0\right|", bounds=(0, None), domain=ALL, whole=True),
    F("abs(x)", r"\left|#0\right|", "Abs(x)"),
    F("sign(x)", bounds=(-1, 1), sign="x", trend=1, domain=ALL),
    F("Heaviside(x)", means="(1+sign(Max(x, x)))/2"),
    F("floor(x)", r"\left\lfloor #0\right\rfloor", trend=1, domain=ALL),
    F("ceiling(x)", r"\left\lceil #0\right\rceil", "-floor(-x)"),
    F("frac(x)", means="x-floor(x)"),
    F("Mod(a, b)", means="a-b*floor(a/b)"),
    F("Max(a, b)", r"\max", domain="real(a) and real(b)", whole=True),
    F("Min(a, b)", r"\min", "-Max(-a, -b)"),
    F("re(x)", r"\operatorname{Re}", domain=ALL, whole=True),
    F("im(x)", r"\operatorname{Im}", "re(-I*x)"),
    F("conjugate(x)", r"\overline{#0}", "re(x)-I*im(x)"),
    F("arg(x)", r"\arg", "im(log(x))"),
    F("KroneckerDelta(a, b)", r"\delta_{#0,#1}", "1-sign(Abs(a-b))"),
    # Integers
    F("gcd(a, b)", r"\gcd", bounds=(0, None), domain="integer(a) and integer(b)", whole=True),
    F("lcm(a, b)", bounds=(0, None), domain="integer(a) and integer(b)", whole=True),
    F("factorial(n)", r"\left(#0\right)!", "gamma(n+1)"),
    F("factorial2(n)", r"\left(#0\right)!!", defined_if="integer(n) and n >= -1"),
    F("binomial(n, k)", r"\binom{#0}{#1}", near="gamma(n+1)/(gamma(k+1)*gamma(n-k+1))",
      defined_if="integer(k) or not integer(n+1) or re(n+1) > 0", whole=True),
    F("rf(x, k)", r"\left(#0\right)_{#1}", near="gamma(x+k)/gamma(x)",
      defined_if="integer(k) and k >= 0 or not integer(x+k) or re(x+k) > 0"),
    F("RisingFactorial(x, k)", r"\left(#0\right)_{#1}", "rf(x, k)"),
    F("ff(x, k)", r"\left(#0\right)^{\underline{#1}}", "rf(x-k+1, k)"),
    F("FallingFactorial(x, k)", r"\left(#0\right)^{\underline{#1}}", "ff(x, k)"),
    F("catalan(n)", "C_{#0}", "binomial(2*n, n)/(n+1)"),
    F("harmonic(x)", "H_{#0}",
      slope="polygamma(1, x+1)", far=_HARMONIC, near="harmonic(x+1)-1/(x+1)",
      domain="not integer(x+1) or re(x+1) > 0"),
    F("harmonic(n, m)", r"H_{#0}^{\left(#1\right)}", "Sum(k**(-m), (k, 1, n))"),
    F("fibonacci(n)", "F_{#0}", "(GoldenRatio**n-cos(pi*n)*GoldenRatio**(-n))/sqrt(5)",
      domain=ALL, whole=True),
    F("lucas(n)", "L_{#0}", "fibonacci(n+1)+fibonacci(n-1)"),
    F("bernoulli(n)", "B_{#0}", defined_if=_NATURAL),
    # Gamma
    F("gamma(x)", r"\Gamma", ball=M("gamma"), slope="gamma(x)*digamma(x)", far=f"exp({_STIRLING})",
      near="gamma(x+1)/x", domain=_NO_POLE, nonzero=True, positive="x", whole=True),
    F("loggamma(x)", r"\log\Gamma", ball=M("lgamma"), cut="x", slope="digamma(x)", far=_STIRLING,
      near="loggamma(x+1)-log(x)", domain=_NO_POLE),
    F("digamma(x)", r"\psi", "harmonic(x-1)-EulerGamma", M("digamma"), slope="polygamma(1, x)",
      domain=_NO_POLE),
    F("trigamma(x)", r"\psi'", "polygamma(1, x)"),
    F("polygamma(n, x)", r"\psi^{\left(#0\right)}\left(#1\right)", slope="polygamma(n+1, x)",
      defined_if=f"{_NATURAL} and ({_NO_POLE})"),
    F("beta(a, b)", r"\mathrm{B}", near="gamma(a)*gamma(b)/gamma(a+b)",
      domain="(not integer(a) or re(a) > 0) and (not integer(b) or re(b) > 0)"),
    F("uppergamma(s, x)", r"\Gamma", ball=M("gamma_upper"), cut="x", slope="-x**(s-1)*exp(-x)",
      defined_if="x != 0 or re(s) > 0"),
    F("lowergamma(s, x)", r"\gamma", "gamma(s)-uppergamma(s, x)", M("gamma_lower"), cut="x",
      slope="x**(s-1)*exp(-x)", defined_if="re(s) > 0"),
    # Error functions and other named integrals
    F("erf(x)", means="1-erfc(x)", ball=M("erf"), slope="2*exp(-x**2)/sqrt(pi)", bounds=(-1, 1), trend=1,
      sign="x", domain=ALL),
    F("erfc(x)", ball=M("erfc"), slope="-2*exp(-x**2)/sqrt(pi)", far=_ERFC, mirror="2-erfc(-x)",
      bounds=(0, 2), trend=-1, domain=ALL, positive="1"),
    F("erfi(x)", ball=M("erfi"), slope="2*exp(x**2)/sqrt(pi)", mirror="-erfi(-x)", sign="x", trend=1,
      domain=ALL),
    F("erfinv(x)", ball=M("erfinv"), cut="1-x**2", slope="sqrt(pi)*exp(erfinv(x)**2)/2", sign="x",
      trend=1, domain="-1 < x < 1"),
    F("erfcinv(x)", means="erfinv(1-x)"),
    F("fresnels(x)", "S", ball=M("fresnel_s"), slope="sin(pi*x**2/2)", mirror="-fresnels(-x)", bounds=(-1, 1),
      far="1/2-cos(pi*x**2/2)*(1/(pi*x)-3*theta/(pi**3*x**5))-sin(pi*x**2/2)*theta/(pi**2*x**3)", domain=ALL),
    F("fresnelc(x)", "C", ball=M("fresnel_c"), slope="cos(pi*x**2/2)", mirror="-fresnelc(-x)", bounds=(-1, 1),
      far="1/2+sin(pi*x**2/2)*(1/(pi*x)-3*theta/(pi**3*x**5))-cos(pi*x**2/2)*theta/(pi**2*x**3)", domain=ALL),
    F("Ei(x)", ball=M("ei"), cut="x", slope="exp(x)/x", domain="x != 0"),
    F("expint(n, x)", r"E_{#0}\left(#1\right)", ball=M("expint"), cut="x", slope="-expint(n-1, x)",
      defined_if="x != 0"),
    F("E1(x)", "E_1", "expint(1, x)"),
    F("li(x)", ball=M("li"), cut="x-1", slope="1/log(x)", domain="x != 1"),
    F("Si(x)", ball=M("si"), slope="sinc(x)", far=f"pi/2-{_SI_F}*cos(x)-{_SI_G}*sin(x)", mirror="-Si(-x)",
      bounds=(-2, 2), sign="x", domain=ALL),
    F("Ci(x)", ball=M("ci"), cut="x", slope="cos(x)/x", far=f"{_SI_F}*sin(x)-{_SI_G}*cos(x)",
      domain="x != 0"),
    F("Shi(x)", ball=M("shi"), slope="sinc(I*x)", mirror="-Shi(-x)", sign="x", trend=1, domain=ALL),
    F("Chi(x)", ball=M("chi"), cut="x", slope="cosh(x)/x", domain="x != 0"),
    F("elliptic_k(m)", "K", ball=M("elliptic_k"), cut="1-m", slope="pi*hyper((3/2, 3/2), (2,), m)/8",
      domain="m != 1"),
    F("elliptic_e(m)", "E", ball=M("elliptic_e"), cut="1-m", slope="-pi*hyper((1/2, 3/2), (2,), m)/8",
      domain=ALL),
    # Zeta and polylogarithms
    F("zeta(s)", r"\zeta", ball=M("zeta"), far="1+2**(-s)+3**(-s)*(1+3*theta/(s-1))", domain="s != 1"),
    F("zeta(s, a)", r"\zeta", ball=lambda s, a: s.zeta(a), cut="a", slope="-s*zeta(s+1, a) + 0/s",
      defined_if="s != 1 and re(a) > 0"),
    F("dirichlet_eta(s)", r"\eta", ball=M("dirichlet_eta"), domain=ALL),
    F("polylog(s, x)", r"\operatorname{Li}_{#0}\left(#1\right)", ball=M("polylog"), cut="1-x",
      slope="polylog(s-1, x)/x", defined_if="x != 1 or re(s) > 1"),
    # Bessel, Airy and hypergeometric
    F("besselj(n, x)", r"J_{#0}\left(#1\right)", ball=M("bessel_j"), cut="x", entire=True,
      far=f"sqrt(2/(pi*x))*({_P}*cos{_PHASE}-{_Q}*sin{_PHASE}) + {_LOW_ORDER}",
      slope="(besselj(n-1, x)-besselj(n+1, x))/2", defined_if="x != 0 or integer(n) or re(n) > 0"),
    F("bessely(n, x)", r"Y_{#0}\left(#1\right)", ball=M("bessel_y"), cut="x",
      far=f"sqrt(2/(pi*x))*({_P}*sin{_PHASE}+{_Q}*cos{_PHASE}) + {_LOW_ORDER}",
      slope="(bessely(n-1, x)-bessely(n+1, x))/2", defined_if="x != 0"),
    F("besseli(n, x)", r"I_{#0}\left(#1\right)", ball=M("bessel_i"), cut="x", entire=True,
      slope="(besseli(n-1, x)+besseli(n+1, x))/2", defined_if="x != 0 or integer(n) or re(n) > 0"),
    F("besselk(n, x)", r"K_{#0}\left(#1\right)", ball=M("bessel_k"), cut="x",
      far=f"sqrt(pi/(2*x))*exp(-x)*(Sum({_HANKEL.format('k')}, (k, 0, 11)) + theta*{_HANKEL.format(12)})"
      f" + {_LOW_ORDER}", slope="-(besselk(n-1, x)+besselk(n+1, x))/2", defined_if="x != 0"),
    F("hankel1(n, x)", r"H^{(1)}_{#0}\left(#1\right)", "besselj(n, x)+I*bessely(n, x)"),
    F("hankel2(n, x)", r"H^{(2)}_{#0}\left(#1\right)", "besselj(n, x)-I*bessely(n, x)"),
    F("airyai(x)", r"\operatorname{Ai}", ball=M("airy_ai"), slope="airyaiprime(x)",
      far="theta*exp(-2*x**(3/2)/3)", domain=ALL),
    F("airybi(x)", r"\operatorname{Bi}", ball=M("airy_bi"), slope="airybiprime(x)", domain=ALL),
    F("airyaiprime(x)", r"\operatorname{Ai}'", ball=lambda x: x.airy_ai(derivative=1), slope="x*airyai(x)",
      domain=ALL),
    F("airybiprime(x)", r"\operatorname{Bi}'", ball=lambda x: x.airy_bi(derivative=1), slope="x*airybi(x)",
      domain=ALL),
    # Orthogonal polynomials
    F("legendre(n, x)", r"P_{#0}\left(#1\right)", ball=M("legendre_p"), cut="1+x", entire=True,
      finite="jacobi(n, 0, 0, x)", slope="(n+1)*jacobi(n-1, 1, 1, x)/2", defined_if="integer(n)"),
    F("chebyshevt(n, x)", r"T_{#0}\left(#1\right)", ball=M("chebyshev_t"), cut="1+x", entire=True,
      finite="jacobi(n, -1/2, -1/2, x)*4**n/binomial(2*n, n)", slope="n*chebyshevu(n-1, x)",
      defined_if="integer(n)"),
    F("chebyshevu(n, x)", r"U_{#0}\left(#1\right)", ball=M("chebyshev_u"), cut="1+x", entire=True,
      finite="Sum(binomial(n+k+1, 2*k+1)*(2*x-2)**k, (k, 0, n))", slope="2*gegenbauer(n-1, 2, x)",
      defined_if="integer(n)"),
    F("gegenbauer(n, a, x)", r"C_{#0}^{\left(#1\right)}\left(#2\right)", slope="2*a*gegenbauer(n-1, a+1, x)",
      ball=M("gegenbauer_c"), cut="1+x", entire=True,
      finite="Sum((-1)**k*rf(a, n-k)*(2*x)**(n-2*k)/(factorial(k)*factorial(n-2*k)), (k, 0, floor(n/2)))",
      defined_if=_NATURAL),
    F("jacobi(n, a, b, x)", r"P_{#0}^{\left(#1,#2\right)}\left(#3\right)", finite=_JACOBI,
      ball=M("jacobi_p"), cut="1+x", entire=True, slope="(n+a+b+1)*jacobi(n-1, a+1, b+1, x)/2",
      defined_if=_NATURAL),
    F("hermite(n, x)", r"H_{#0}\left(#1\right)", ball=M("hermite_h"), slope="2*n*hermite(n-1, x)",
      finite="Sum((-1)**k*factorial(n)*(2*x)**(n-2*k)/(factorial(k)*factorial(n-2*k)), (k, 0, floor(n/2)))",
      defined_if=_NATURAL),
    F("hermite_prob(n, x)", r"\mathit{He}_{#0}\left(#1\right)", "2**(-n/2)*hermite(n, x/sqrt(2))"),
    F("laguerre(n, x)", r"L_{#0}\left(#1\right)", "assoc_laguerre(n, 0, x)"),
    F("assoc_laguerre(n, a, x)", r"L_{#0}^{\left(#1\right)}\left(#2\right)",
      finite="Sum(rf(a+k+1, n-k)*(-x)**k/(factorial(k)*factorial(n-k)), (k, 0, n))",
      ball=M("laguerre_l"), slope="-assoc_laguerre(n-1, a+1, x)", defined_if=_NATURAL),
)
# fmt: on

FUNCTIONS: dict[tuple[str, int], Function] = {(row.name, len(row.parameters)): row for row in _ROWS}
VARIADIC = frozenset({"Max", "Min", "gcd", "lcm"})  # more than two arguments fold from the left
CONSTANTS = {
    "pi": r"\pi",
    "E": r"\mathrm{e}",
    "I": r"\mathrm{i}",
    "oo": r"\infty",
    "EulerGamma": r"\gamma_{\mathrm{E}}",
    "Catalan": r"\mathrm{G}",
    "GoldenRatio": r"\varphi",
}
