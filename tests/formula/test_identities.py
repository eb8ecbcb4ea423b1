"""Identities of the named functions get certificates, and their false twins do not."""

import pytest

from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import prove

# A symbol's letter says what it is.
KINDS = {
    "complex": "zws",
    "real": "xy",
    "positive": "pq",
    "integer": "jkl",
    "natural": "mn",
}


def proved(text):
    formula, *given = text.split(" if ")
    words = set("".join(char if char.isalnum() else " " for char in text).split())
    kinds = {letter: kind for kind, letters in KINDS.items() for letter in letters if letter in words}
    return all(prove(parse(formula, kinds, given=given), thorough=False).proved)


TRUE = """
exp(z + 2*w)*exp(-z/2) == exp(z/2)*exp(w)**2
exp(z + 2*pi*I*k) == exp(z)
2**(n + 3) - 4**(n/2) == 7*2**n
6**z == 2**z*3**z
z**(n + 2) == z**2*z**n
z**n == z*z**(n - 1) if n >= 1
(z*w)**n == z**n*w**n
(-1)**(k*2 + 1)*(-2)**k*(-1)**k == -2**k
(p**x)**y == p**(x*y)
p**log(q) == q**log(p)
2**(log(p)/log(2)) == p
log(12*p**2/q) == 2*log(2*p) + log(3) - log(q)
log(exp(x)*sqrt(p)) == x + log(p)/2
log(-p) == log(p) + I*pi
sqrt(8*p/q) == 2*sqrt(2)*sqrt(p)/sqrt(q)
sqrt(4*x**2) == 2*Abs(x)
sqrt(3 + 2*sqrt(2)) == 1 + sqrt(2)
cbrt(2 + sqrt(5)) - cbrt(sqrt(5) - 2) == 1
exp(x/sqrt(2)) == exp(x*sqrt(2)/2)
I**z == exp(I*pi*z/2)
exp(I*pi/6)**2 == (1 + I*sqrt(3))/2
log(3 + 2*sqrt(2)) == 2*log(1 + sqrt(2))
(sqrt(2) - 1)**k*(sqrt(2) + 1)**k == 1
exp(x + y) >= exp(x) if exp(y) >= 1
p**x == 27 if 2**x == 8 if 5**p == 125
atanh(tanh(x)) == x
acosh(cosh(x)) == Abs(x)
sqrt(1 - cos(x)**2) == Abs(sin(x))
sqrt(1 + p + 2*sqrt(p)) == 1 + sqrt(p)
sqrt(p*exp(I*x)) == sqrt(p)*exp(I*x/2) if -pi < x <= pi
atan(tan(z)) == z if -pi/2 < re(z) < pi/2 if defined
sin(z) == sqrt(pi*z/2)*besselj(1/2, z) if defined
besselj(k, I*z) == I**k*besseli(k, z)
binomial(n, m)*factorial(m)*factorial(n - m) == factorial(n) if defined
chebyshevt(2*k, z) == chebyshevt(k, 2*z**2 - 1)
hyper((z, w), (s,), 0) == 1 if re(s) > 0
Sum(binomial(n, i)*x**i*(1 - x)**(n - i), (i, 0, n)) == 1
Sum((-1)**i*binomial(n, i), (i, 0, n)) == 0 if n >= 1
Sum(binomial(2*n, i), (i, 0, 2*n)) == 4**n
tanh(Abs(x)) == Abs(tanh(x))
Abs(sinc(x)) <= 1/Abs(x) if x != 0
sin(3*z) == 3*sin(z) - 4*sin(z)**3
tan(z + w) == (tan(z) + tan(w))/(1 - tan(z)*tan(w)) if defined
cos(z + k*pi) == (-1)**k*cos(z)
cos(pi/7) - cos(2*pi/7) + cos(3*pi/7) == 1/2
cos(pi/5) == GoldenRatio/2
sin(2*x) == -3/4 if sin(x) + cos(x) == 1/2
z*sinc(z) == sin(z)
tanh(asinh(z)) == z/sqrt(1 + z**2) if defined
cos(asin(z)) == sqrt(1 - z**2)
asin(sin(x)) == x if -pi/2 <= x <= pi/2
4*atan(1/5) - atan(1/239) == pi/4
atan(x) + atan(y) == atan((x + y)/(1 - x*y)) if x*y < 1
atan(p) + atan(1/p) == pi/2
atan(x) == asin(x/sqrt(1 + x**2))
atan2(0, -p) == pi
log(1 + I) == log(2)/2 + I*pi/4
Abs(z*w**2) == Abs(z)*Abs(w)**2
z*conjugate(z) == Abs(z)**2
conjugate(z/w) == conjugate(z)/conjugate(w) if defined
conjugate(sin(z)) == sin(conjugate(z))
conjugate(gamma(z)) == gamma(conjugate(z)) if defined
conjugate(sqrt(z)) == sqrt(conjugate(z)) if im(z) != 0
z == Abs(z)*exp(I*arg(z)) if z != 0
re(cos(x + I*y)) == cos(x)*cosh(y)
Abs(sin(x + I*y)) == sqrt(sin(x)**2 + sinh(y)**2)
Abs(p**z) == p**re(z)
Abs(re(z)) <= Abs(z)
Abs(z + w) <= Abs(z) + Abs(w)
sign(z*w) == sign(z)*sign(w)
gamma(z + 2) == z*(z + 1)*gamma(z) if defined
gamma(-3/2) == 4*sqrt(pi)/3
gamma(1/6) == sqrt(3/pi)*gamma(1/3)**2/2**(1/3)
gamma(z)*gamma(z + 1/2) == 2**(1 - 2*z)*sqrt(pi)*gamma(2*z) if defined
Abs(gamma(1/2 + I*x))**2 == pi/cosh(pi*x)
gamma(n + 1/2) == factorial(2*n)*sqrt(pi)/(4**n*factorial(n))
binomial(z + 1, n + 1) == binomial(z, n) + binomial(z, n + 1)
binomial(m + 1, n + 1) == binomial(m, n) + binomial(m, n + 1)
binomial(n, k) == binomial(n, n - k) if 0 <= k <= n
binomial(-z, n) == (-1)**n*binomial(z + n - 1, n)
binomial(n, n) == 1
binomial(n, 2) == n*(n - 1)/2
(n + 1)*binomial(2*n + 2, n + 1) == 2*(2*n + 1)*binomial(2*n, n)
factorial2(2*n)*factorial2(2*n + 1) == factorial(2*n + 1)
beta(z + 1, w) + beta(z, w + 1) == beta(z, w) if defined
beta(p, 1) == 1/p
digamma(1/4) == -EulerGamma - pi/2 - 3*log(2)
digamma(1 - z) - digamma(z) == pi*cot(pi*z) if defined
digamma(2*p) == (digamma(p) + digamma(p + 1/2))/2 + log(2)
polygamma(1, 1/2) == pi**2/2
polygamma(1, p + 1) == polygamma(1, p) - 1/p**2
zeta(6) == pi**6/945
zeta(-3) == 1/120
zeta(0, z) == 1/2 - z if defined
polylog(2, 1/2) == pi**2/12 - log(2)**2/2
polylog(3, -1) == -3*zeta(3)/4
erf(z) + erf(-z) == 0
uppergamma(3, z) == (z**2 + 2*z + 2)*exp(-z) if z != 0
besselj(3/2, p) == sqrt(2/(pi*p))*(sin(p)/p - cos(p))
bessely(1/2, p) == -sqrt(2/(pi*p))*cos(p)
besselj(k - 1, z) + besselj(k + 1, z) == 2*k*besselj(k, z)/z if z != 0
legendre(3, z) == (5*z**3 - 3*z)/2
legendre(2*n + 1, 0) == 0
chebyshevt(k, z)**2 - (z**2 - 1)*chebyshevu(k - 1, z)**2 == 1
chebyshevt(k, cos(z)) == cos(k*z)
2*chebyshevt(k, z)*chebyshevt(j, z) == chebyshevt(k + j, z) + chebyshevt(k - j, z)
hermite(n + 2, z) == 2*z*hermite(n + 1, z) - 2*(n + 1)*hermite(n, z)
fibonacci(k + 1)*fibonacci(k - 1) - fibonacci(k)**2 == (-1)**k
exp(LambertW(z)) == z/LambertW(z) if defined
LambertW(E) == 1
LambertW(-1/E) == -1
gcd(21*n + 4, 14*n + 3) == 1
gcd(j*k, j*l) == Abs(j)*gcd(k, l)
gcd(j, k)*lcm(j, k) == Abs(j*k)
lcm(j, lcm(k, l)) == lcm(lcm(j, k), l)
lcm(j, gcd(k, l)) == gcd(lcm(j, k), lcm(j, l))
lcm(k, k + 1) == Abs(k*(k + 1))
gcd(j, k) <= Abs(j) if j != 0
floor(x + k + 1) == floor(x) + k + 1
floor(k/2) + ceiling(k/2) == k
Mod(k**3 - k, 6) == 0
Mod(k**2, 4) <= 1
csch(z)*tanh(z) == sech(z) if defined
acot(p) + atan(p) == pi/2
acot(0) == pi/2
acoth(z) == (log(1 + 1/z) - log(1 - 1/z))/2 if defined
cosh(acosh(z)) == z
asinh(-z) + asin(-z) + sinc(-z) == sinc(z) - asinh(z) - asin(z)
acos(-1/2) == 2*pi/3
asin(x) + acos(x) == atan2(1, 0)
2*asin(1/sqrt(5)) == acos(3/5)
log(conjugate(z)) == conjugate(log(z)) if re(z) > 0
conjugate(besselj(k, z)) == besselj(k, conjugate(z))
conjugate(zeta(z)) + conjugate(erf(z)) == zeta(conjugate(z)) + erf(conjugate(z)) if defined
Abs(arg(z)) <= pi if z != 0
exp(loggamma(z + 1) - loggamma(z)) == z if defined
loggamma(1/2) == log(pi)/2
rf(z, 2*n) == 4**n*rf(z/2, n)*rf((z + 1)/2, n)
rf(-n, n + 1) == 0
binomial(z, -1) + binomial(n, n + 1) == 0
factorial2(n + 2) == (n + 2)*factorial2(n)
beta(z, w) == beta(w, z) if defined
lowergamma(1/2, p) == sqrt(pi)*erf(sqrt(p))
expint(0, z) == exp(-z)/z if z != 0
polygamma(0, p) == digamma(p)
zeta(-2*n - 2) == 0
zeta(1 - s) == 2*(2*pi)**(-s)*cos(pi*s/2)*gamma(s)*zeta(s) if defined
zeta(2, 1/4) == pi**2 + 8*Catalan
zeta(3, 1/4) == 28*zeta(3) + pi**3
polylog(2, I) == -pi**2/48 + I*Catalan
polylog(1, -1) + polylog(2, 1) + polylog(0, 1/2) == -log(2) + pi**2/6 + 1
polylog(3, z) + polylog(3, -z) == polylog(3, z**2)/4 if defined
jacobi(2, 0, 0, z) == gegenbauer(2, 1/2, z)
laguerre(2, z) == (z**2 - 4*z + 2)/2
(n + 2)*laguerre(n + 2, z) == (2*n + 3 - z)*laguerre(n + 1, z) - (n + 1)*laguerre(n, z)
(n + 2)*legendre(n + 2, -z) == -(2*n + 3)*z*legendre(n + 1, -z) - (n + 1)*legendre(n, -z)
legendre(-n - 1, z) == legendre(n, z)
hermite(2*n, 0) == (-1)**n*factorial(2*n)/factorial(n)
besselk(3/2, p) == sqrt(pi/(2*p))*exp(-p)*(1 + 1/p)
besselj(-k, -z) == besselj(k, z)
airyai(0)*airybiprime(0) - airyaiprime(0)*airybi(0) == 1/pi
airyai(z)*airybiprime(z) - airyaiprime(z)*airybi(z) == 1/pi
erf(erfinv(x)) == x if -1 < x < 1
erfi(I*z) == I*erf(z)
Shi(-z) + fresnels(-z) == -Shi(z) - fresnels(z)
hyper((), (3/2,), p**2/4) == sinh(p)/p
hyper((1/2,), (), -3) == 1/2
elliptic_k(-1) == gamma(1/4)**2/(4*sqrt(2*pi))
elliptic_e(1/2) == gamma(1/4)**2/(8*sqrt(pi)) + pi**(3/2)/gamma(1/4)**2
gcd(j*k, l) == gcd(j, l)*gcd(k, l) if gcd(j, k) == 1
floor(sqrt(99)) == 9
"""
FALSE = """
log(z*w) == log(z) + log(w) if defined
log(exp(z)) == z
log(x**2) == 2*log(x) if x != 0
sqrt(z*w) == sqrt(z)*sqrt(w)
sqrt(1/z) == 1/sqrt(z) if z != 0
sqrt(x**2) == x
(z**2)**w == z**(2*w) if defined
exp(z)**w == exp(z*w)
z**n == z*z**(n - 1)
(-1)**(2*x) == 1
sqrt(3 - 2*sqrt(2)) == 1 - sqrt(2)
2*log(-1) == log(1)
asin(sin(x)) == x
atan(x) + atan(y) == atan((x + y)/(1 - x*y)) if x*y != 1
atan(x) + atan(1/x) == pi/2 if x != 0
sqrt(1 - cos(x)**2) == sin(x)
sqrt(exp(I*x)) == exp(I*x/2)
Sum((-1)**i*binomial(n, i), (i, 0, n)) == 0
atan(2) + atan(3) == -pi/4
sinc(z) == sin(z)/z
conjugate(sqrt(z)) == sqrt(conjugate(z))
gamma(z + 1) == z*gamma(z)
binomial(k, j) == binomial(k, k - j)
LambertW(x*exp(x)) == x
gcd(j*k, j*l) == j*gcd(k, l)
gcd(k, k) == k
Mod(k**2, 8) <= 1
"""


@pytest.mark.parametrize("text", TRUE.strip().splitlines())
def test_a_true_identity_is_proved(text):
    assert proved(text)


@pytest.mark.parametrize("text", FALSE.strip().splitlines())
def test_a_false_twin_is_not_proved(text):
    assert not proved(text)
