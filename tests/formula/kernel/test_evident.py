"""What the kernel accepts with no step at all. Each false line is a near twin of a true one."""

import pytest

from ledger.formula.language.faults import FormulaError
from ledger.formula.syntax import parse
from ledger.formula.tactics.prove import prove

V, M = "n: size; x y z: vector(n)", "n: size; A B: matrix(n, n); x y: vector(n)"
S = "n m: size; c: real; a: sequence; u v: sequence(vector(n)); B: sequence(matrix(n, n)); x: vector(n)"
R = "n: size; X Y: random; Z W: Normal(0, 1); U: Uniform(0, 1); P: random(vector(n)); x: vector(n)"
UNREAL_SUM = "Sum(I*sqrt(-k)*v[k], (k, 1, m))"
UNREAL_MEAN = "Expectation(I*sqrt(-1 - X**2)*P)"


def lines(text):
    return text.strip().splitlines()


TRUE = lines(f"""
x y: complex | | (x + y)**2 == x**2 + 2*x*y + y**2; x**0 == 1; I**2 == -1; 1/(1 + I) == (1 - I)/2
x: complex | | 1/(2 + I) == (2 - I)/5; x/I == -I*x; 1/(1 + I) + 1/(1 - I) == 1
x: real | x < 0 | sign(x) < 0; 1/x < 0; Abs(1/x) > 0
x: complex | | x/(I + 2) == x*(2 - I)/5; x**(1/3)*x**(1/3) == x**(2/3); 2**x == 2**x
n: size | | Sum(1/(k - k + 2), (k, 1, n)) == n/2
{M} | | trace(A @ outer(x, y) @ B) == dot(y, B @ A @ x); trace(outer(x, y) @ A) == dot(y, A @ x)
{M} | | hadamard(A @ hadamard(x, y), x) == hadamard(x, A @ hadamard(y, x))
x: complex | | sqrt(x)**2 == x; x**(3/2) == x*sqrt(x); 4**(1/2) == 2; gamma(4) == 6; Abs(x) >= 0
x: complex | x != 0 | x/x == 1; x**(-1/2)*sqrt(x) == 1; Abs(x) > 0; x**2 != 0; 1/x + 1/(2*x) == 3/(2*x)
x: complex | | exp(x) != 0; real(re(x)); x**100*x == x**101; x**(1/100) == x**(1/100)
x: complex | 1/x == 2 | x != 0
x y: complex | x*y != 0 | x != 0
x y: complex | x/y > 0 | y != 0; 2*x/y > 0
x: real | | x**2 >= 0; exp(x) > 0; cosh(x) > 0; real(sin(x)); integer(floor(x)); integer(sign(x))
x: real | | Max(x, 1) > 0; x >= 0 or x < 0; not real(x + I); not integer(x + I); x**2 - 2*x + 1 >= 0
x: real | x >= 1 | x > 0; 2*x - 1 > 0; log(x) >= 0; floor(x) >= 0; -x < 0; 1/x > 0; sign(x) > 0; re(x) > 0
x: real | x <= -1 | x < 0; x**3 < 0; x**(-2) > 0; floor(x) < 0; atan(x) < 0; real(sin(x)) and x != 0
x: real | 1 <= x | x > 0; acosh(x) == acosh(x); real(acosh(x)); gamma(x) > 0
x: real | x*(x - 1) > 0; x > 0 | x != 1
x: real; y: positive | x/y > 0 | x > 0; y**x > 0
x: real | x > 1; x < 0 | False
x: real | x - x > 0 | False
x: real | not integer(x); integer(2*x - x) | False
x: complex | not real(x) | x != 0; not real(2*x); x**2 != 0
x: real | | Piecewise((1/x, x > 0), (1, True)) > 0 or x == x
x: real | | Piecewise((x**2, x > 0), (1, True)) >= 0; Piecewise((1, x > 0), (2, x <= 0)) > 0
x: real | | x == 0 or 1/x == 1/x; 1/0 == 1 or x == x
x: real | defined | x/x == 1
x: real | hyper((1,), (2,), x) == 3 | hyper((1,), (2,), 2*x - x) == 3
x: real | Integral(t*x, (t, 0, 1)) == 3 | Integral(t*x, (t, 0, 1)) > 0
x: real | defined | Integral(2*t - t, (t, 0, x)) == Integral(s, (s, 0, x))
x: real | defined | Sum(x**k, (k, 0, oo)) == Sum(x**j, (j, 0, oo))
n: size | Integral(Sum(t*k, (k, 1, n)), (t, 0, 1)) > 0 | Integral(Sum(t*k, (k, 1, n)), (t, 0, 1)) != 0
x: real | defined | gamma(0*x + 10**9) == gamma(10**9); bessely(5000, 1) == bessely(5000, 1)
x: real | not defined(1/x) | not defined(1/x); defined(defined(1/x))
k: integer; x: real | | integer(k**2 + 3*k); not integer(k + 1/2); integer((-1)**k); integer(Abs(k))
k: integer; x: real | x != 0 | real(x**k); real(besselj(k, x))
k: natural | | integer(2**k); integer(factorial(k)); integer(binomial(k, 2))
k: real | integer(k/2) | integer(k/2 + 1); integer(1 - k/2)
n: natural; x: real | | Sum(x, (k, 1, n)) == n*x; Sum(k**2, (k, 1, n)) >= 0; Product(k, (k, 1, n)) > 0
n: natural | | Sum(k, (k, 1, 3)) == 6; Product(k, (k, 1, 4)) == 24; Sum(k, (k, n, n - 1)) == 0
n: size | | Sum(1/n, (k, 1, n)) == 1; Sum(1/k, (k, 1, n)) > 0; ForAll(k > 0, (k, 1, oo))
n: natural | | Sum(Piecewise((1/n, k > 0), (0, True)), (k, 1, n)) >= 0 or True
n: natural; m: size | | Sum(Sum(k/j, (j, 1, m)), (k, 1, n)) == Sum(k, (k, 1, n))*Sum(1/j, (j, 1, m))
n: natural | | Sum(Sum(2/j, (j, 1, k)), (k, 1, n)) == 2*Sum(Sum(1/j, (j, 1, k)), (k, 1, n))
n: size; a: sequence | ForAll(a[k] > 0, (k, 0, oo)) | Sum(a[k], (k, 1, n)) > 0
n: size; a: sequence | Sum(a[k], (k, 1, n)) > 0 | Sum(2*a[j], (j, 1, n)) > 0
n: size; i j: [1, n] | integer(i); integer(j) | dot(basis(n, i), basis(n, j)) == basis(n, i)[j]
{V} | | dot(x, y) == dot(y, x); norm(x + y)**2 == dot(x, x) + 2*dot(x, y) + dot(y, y); x - x == 0
{V} | | outer(x, y) @ z == dot(y, z)*x; trace(outer(x, y)) == dot(x, y); dot(x, x) >= 0; real(x[1])
{V} | | hadamard(x, hadamard(y, z)) == hadamard(hadamard(z, x), y); hadamard(2*x, ones(n)) == 2*x
{V} | | diag(x).T == diag(x); hadamard(ones(n), ones(n)) == ones(n)
{V} | x == y | y == x; x - y == 0
{V} | x != y | dot(x - y, x - y) > 0
 | | dot(basis(3, 1), basis(3, 2)) == 0; dot(basis(3, 2), basis(3, 2)) == 1
{M} | | trace(A @ B) == trace(B @ A); (A @ B).T == B.T @ A.T; trace(eye(n)) == n; opnorm(A) >= 0
{M} | | dot(A, B) == trace(A.T @ B); A**(n - n + 2) == A @ A; dot(x, A @ y) == dot(y, A.T @ x)
{M} | | det(A @ outer(x, y) @ B + eye(n)) == det(eye(n) + outer(A @ x, B.T @ y))
{M} | A >> B | A - B >> 0; 2*A >> A + B
{M} | not A >> B | not A - B >> 0
n: size; A: pd(n); H: matrix(n, n) | | power_slope(A, 2, 2*H) == 2*power_slope(A, 2, H)
n: size; A: pd(n); p: real | | inv(A).T == inv(A); (A**p).T == A**p; real(lambda_min(A))
n: size; f: function(n); x: vector(n) | | hessian(f, x).T == hessian(f, x); f(x + x) == f(2*x)
{S} | | Sum(c*u[k] + v[k], (k, 1, m)) == c*Sum(u[k], (k, 1, m)) + Sum(v[k], (k, 1, m))
{S} | | Sum(dot(x, u[k]), (k, 1, m)) == dot(x, Sum(u[k], (k, 1, m))); Sum(x, (k, 1, m)) == m*x
{S} | | Sum(B[k] @ x, (k, 1, m)) == Sum(B[k], (k, 1, m)) @ x; Sum(u[k], (k, 1, 2)) == u[1] + u[2]
{S} | | Sum(B[k].T, (k, 1, m)) == Sum(B[k], (k, 1, m)).T; Sum(x[k]**2, (k, 1, n)) >= 0
{S} | | Sum(outer(u[k], u[k]), (k, 1, m)).T == Sum(outer(u[k], u[k]), (k, 1, m))
{S} | | Sum(dot(x, B[k].T @ u[k]), (k, 1, m)) == dot(x, Sum(B[k].T @ u[k], (k, 1, m)))
{S} | | dot(Sum(2*k*u[k], (k, 1, m)), Sum(k*u[k], (k, 1, m))) >= 0
{R} | | Expectation(2*X + 1) == 2*Expectation(X) + 1; Expectation(X**2) >= 0; X**2 >= 0
{R} | | Expectation(dot(x, P)) == dot(x, Expectation(P)); Expectation(exp(Z)) > 0; Probability(X > 0) >= 0
{R} | | Expectation(exp(U*Z)) > 0; Expectation(exp(exp(U))) > 0; Expectation(exp(sign(X))) > 0
{R} | | Expectation(2**Z) > 0; Expectation(Sum(X**2*k, (k, 1, n))) >= 0; independent(X + X*Y, Z*W)
{R} | X > 0 | Expectation(X) > 0; X**3 > 0
{R} | Expectation(Sum(X*k, (k, 1, n))) > 0 | Expectation(X)*Sum(k, (k, 1, n)) > 0
{R} | defined | Expectation(1/X + Y) == Expectation(Y + 1/X)
{R} | defined | Expectation(P/X) == Expectation(P/X + P - P)
n: size; f: smooth(n, 1); P: random(vector(n)) | | real(Expectation(f(P) + dot(P, grad(f, P))))
n: size; f: convex(n, smooth=1); P: random(vector(n)) | | real(Expectation(f(P)))
x: complex | | 0**(1/2) == 0; (x - x)**2 == 0; Product(x, (k, 1, 0)) == 1
n: size; x: vector(n) | | Sum(x[i], (i, 1, n)) + Sum(x[i], (i, 1, n)) == Sum(2*x[i], (i, 1, n))
x: real | Sum(x**k/x, (k, 0, oo)) > 0 | Sum(x**k/x, (k, 0, oo)) != 0
n: size; P: iid(n, Rademacher) | | Expectation(exp(dot(P, P))) > 0
""")

FALSE = lines(f"""
x: complex | | x/x == 1
x: complex | | x**2 >= 0
x: complex | | sqrt(x**2) == x
x: complex | | x - x + I >= I
x: complex | | real(exp(x))
x: complex | | integer(floor(x))
x: complex | | real(floor(x))
x: complex | | real(sign(x))
x: complex | | Abs(x) > 0
x: complex | | re(x) != 0
x: complex | not real(x) | re(x) != 0
x: complex | not real(x) | not real(x**2)
x y: complex | not real(x); not real(y) | x + y != 0
x y: complex | not real(x); not real(y) | not real(x*y)
x y: complex | x*y == 0 | x != 0
x y: complex | | x**y == x**y
x: real | | x**2 > 0
x: real | | x**3 >= 0
x: real | | x**(-1) == x**(-1)
x: real | | 0*log(x) == 0
x: real | | real(sqrt(x))
x: real | | real(asin(x))
x: real | | real(acosh(x))
x: real | | sin(x) >= 0
x: real | | Max(x, 0) > 0
x: real | | Max(x, -1) < 0
x: real | | Max(x, I) == Max(x, I)
x: real | | gamma(x) == gamma(x)
x: real | | tan(x) == tan(x)
x: real | | bernoulli(x) == bernoulli(x)
x: real | | hyper((1,), (x,), 1) == hyper((1,), (x,), 1)
x: real | | x > 0 or x < 0
x: real | | 1/x > 0 or 1/x <= 0
x: real | | x == x and x > 0
x: real | | x < oo and x == oo
x: real | | False
x: real | | defined(Sum(1, (k, -oo, 0)))
x: real | | defined(x == oo)
x: real | | defined(Sum(x, (k, 1, oo)))
x: real | 1/x > 0 | False
x: real | 1/x < 0 | x > 0
x: real | | not integer(x)
x: real | | not real(x)
x: real | x**2 != 1 | real(acoth(x))
x: real | x != 0 | real(log(x))
x: real | x != 0 | real(Ei(x) + log(x))
x: real | x >= 0 | x > 0
x: real | x >= 0 | x**x > 1
x: real | x >= 0 | x**pi > 0
x: real | x > 0 | floor(x) > 0
x: real | x > 0 | log(x) > 0
x: real | x > -1 | x > 0
x: real | x < 1 | x < 0
x: real | 1 > x | x > 0
x: real | -1 <= x | x < 0
x: real | x != 1 | x != 0
x: real | x >= 1; x <= 1 | False
x: real | x - x >= 0 | False
x: real | x < 0; not integer(x) | gamma(x) > 0
x: real | x < 0 | real(x**pi)
x: positive; z: complex | | x**z > 0
z: complex; k: natural | | real(z**k)
x: real | x < 0 | real(bessely(1, x))
x: complex | | real(x + x*x)
x: real | not integer(x + 1/2) | not real(x)
x: real | | not real(1/2)
x: real | | not x == x
x y: real | x*y > 0; y > 0 | x*y + y > 2
x y: real | (x + 1)/y > 0 | (x + 2)/y > 0
x y: real | 1/y > 0 | 1/(y - 1) > 0
x y: real | x < 0 | Max(x, y) < 0
 | | (-8)**(1/3) == -2
 | | gamma(1/2) == 1
 | | 0**(1/2) == 1
x: real | x < 0 | real(besselj(1/2, x))
x: real | x == 0 or 1/x > 0 | x != 0
x: real | Piecewise((1/x, x != 0), (0, True)) >= 0 | x != 0
x: real | binomial(x, 1/2) == 1 | x > 0
x y: real | x/y > 0 | x > 0
x y: real | x/y >= 0 | x != 0
x y: real | x/y > 1 | x/y > 2
x y: real | not integer(x) | not integer(y)
x y: real | gamma(x) > 0 | gamma(y) == gamma(y)
x y: real | gamma(x) > 0 | 1/(x - 1) == 1/(x - 1)
x y: real | Integral(t, (t, 0, x)) == 1 | Integral(t, (t, 0, y)) == 1
x: real | | Piecewise((1, x > 0)) > 0
x: real | | Piecewise((1, x > 0), (-1, True)) > 0
x: real | | Piecewise((-1, x > 0), (1, True)) > 0
x: real | | defined(1/x)
x: real | | Piecewise((1/x, x >= 0), (1, True)) == Piecewise((1/x, x >= 0), (1, True))
x: real | | Piecewise((1, 1/x > 0), (1, True)) > 0
x: real | | Sum(x**k, (k, 0, oo)) == Sum(x**k, (k, 0, oo))
x: real | | Integral(1/t, (t, 0, x)) == Integral(1/t, (t, 0, x))
x: real | | Derivative(Abs(x), x) == Derivative(Abs(x), x)
x: real | | x == O(x**2, (x, 0))
x: real | x == O(x, (x, 0)) | x == O(x**2, (x, 0))
k: integer | | integer(k/2)
k: integer | | integer(2**k)
k: integer | k != 0 | integer(1/k)
k: integer | | integer(exp(k))
k: integer | | integer(Abs(k/2))
k: integer | | not integer(k + 1)
k: integer | | not integer(k/2 + 1/2)
k: integer | | Sum(1, (j, 1, k)) == k
k: natural | | Sum(1, (j, 1, k/2)) == k/2
k: natural | | ForAll(True, (j, 1, k/2))
n: natural | | Sum(1/n, (k, 1, n)) == 1
n: natural | defined | Sum(1/n, (k, 1, n)) == 1
n: natural | Sum(1/n, (k, 1, n)) >= 0 | Sum(1/n, (k, 1, n)) == 1
n: natural | Sum(1/n, (k, 1, n)) == 0 | False
n: natural | ForAll(Sum(1/n, (k, 1, n)) == 0, (j, 1, 2)) | ForAll(False, (j, 1, 2))
n: natural; X: random | X*0 + Sum(1/n, (k, 1, n)) == 0 | surely(X != X)
n: natural | | Sum(k, (k, 1, n)) > 0
n: natural | | Product(-k, (k, 1, n)) < 0
n: size | | Product(-k, (k, 1, n)) < 0
n: size | | Product(I*k, (k, 1, n)) > 0
n: size | | not real(Sum(I*(k - 2), (k, 1, n)))
n: natural | | Product(0*k, (k, 1, n)) == 0
n: natural | | Sum(1/k, (k, 0, n)) == Sum(1/k, (k, 0, n))
n: natural | | Sum(1/(k - k + n), (k, 1, n)) == 1
n: natural | | Sum(n**(k - k - 1), (k, 1, n)) == 1
n: natural | | sqrt(Sum(Sum((k - k + 1)/(j + n - 1), (j, 1, 1)), (k, 1, n)))**2 == 1
n: natural | | ForAll(k > 0, (k, 0, n))
n: natural; a: sequence | ForAll(a[k] > 0, (k, 1, n)) | ForAll(a[k] > 0, (k, 0, n))
n: natural; a: sequence | ForAll(a[k] > 0, (k, 1, n)) | ForAll(a[k] > 0, (k, 1, oo))
n: integer; a: sequence | | a[n] == a[n]
n: size; a: sequence | | Sum(k*a[k], (k, 1, n)) == n*Sum(a[k], (k, 1, n))
n: size | | Sum(Sum(j*k, (j, 1, k)), (k, 1, n)) == Sum(Sum(j*j, (j, 1, k)), (k, 1, n))
n: size; i j: [1, n] | integer(i); integer(j) | dot(basis(n, i), basis(n, j)) == 0
{V} | | dot(x, y) >= 0
{V} | | dot(x, x) > 0
A: matrix(2, 2) | | A[1, 2] == 0
A B: matrix(2, 2) | A @ B == A | A.T == A
A: matrix(2, 2) | inv(A) == A | A.T == A
{V} | | outer(x, y) == outer(y, x)
{V} | | I*x == I*x
{V} | | x[2] == x[2]
{V} | | x[n - 1] == x[n - 1]
{V} | | x[(n + 1)/2] == x[(n + 1)/2]
{V} | | hadamard(x, x) == x
{V} | x == y | x == z
{M} | | A @ B == B @ A
{M} | | A.T == A
{M} | | trace(A @ B) == trace(A.T @ B)
{M} | | dot(x, A @ y) == dot(y, A @ x)
{M} | | inv(A) == inv(A)
{M} | | lambda_min(A) == lambda_min(A)
{M} | | A**(1/2) == A**(1/2)
{M} | det(A) != 0 | inv(A).T == inv(A)
{M} | A.T == B | B.T == B
{M} | A >> B | B >> A
{M} | not A >> B | A >> B
n m: size; A: matrix(n, n); B: matrix(m, m) | A - A >> 0 | B - B + eye(m) == 0
n m: size | | trace(eye(n)) == trace(eye(m))
n: size; f: convex(n); x: vector(n) | | hessian(f, x) == hessian(f, x)
{S} | | Sum(B[k], (k, 1, m)).T == Sum(B[k], (k, 1, m))
{S} | | Sum(dot(u[k], v[k]), (k, 1, m)) == dot(Sum(u[k], (k, 1, m)), Sum(v[k], (k, 1, m)))
{S} | ForAll(real(I*sqrt(-k)), (k, 1, m)) | dot({UNREAL_SUM}, {UNREAL_SUM}) <= 0
{R} | real(I*sqrt(-1 - X**2)) | dot({UNREAL_MEAN}, {UNREAL_MEAN}) <= 0
{R} | | Expectation(X*Y) == Expectation(X)*Expectation(Y)
{R} | | Expectation(X**2) > 0
{R} | | X == Expectation(X)
{R} | | X == Y
{R} | | Expectation(exp(X)) > 0
{R} | | Expectation(exp(Z**2)) > 0
{R} | | Expectation(exp(Z*W)) > 0
{R} | | Expectation(exp(exp(Z))) > 0
{R} | | Expectation(exp(Z + X)) > 0
{R} | | Expectation(Piecewise((exp(X), X > 0), (1, True))) > 0
{R} | U > 0 | Expectation(1/U) > 0
{R} | U > 0 | Expectation(U**(-1)) > 0
{R} | X > 0 | Expectation(X**X) > 0
{R} | | Expectation(X/X) == 1
N: Poisson(1) | integer(N); N >= 0 | Expectation(Sum(exp(k**2), (k, 1, N))) >= 0
{R} | | Expectation(exp(Product(Z, (k, 1, 2)))) > 0
n: size; P: iid(n, Exponential(1)) | | Expectation(exp(P[1])) > 0
P: random([0, oo]) | | Expectation(exp(P)) > 0
{R} | | independent(X, Y)
{R} | | independent(Z, Z + W)
{R} | | independent(Z + X, Y)
{R} | Expectation(X) > 0 | X > 0
n: size; f: convex(n); P: random(vector(n)) | | real(Expectation(f(P)))
X: Exponential(1) | | Expectation(exp(X)) > 0
""")


@pytest.mark.parametrize("line", TRUE)
def test_a_plain_truth_is_evident(case, line):
    assert all(case(line).check().proved)


@pytest.mark.parametrize("line", FALSE)
def test_what_is_false_or_has_no_value_somewhere_is_not_evident(case, line):
    assert not case(line).accepts()


@pytest.mark.parametrize(
    "inner", ["Sum((k - k + 1)/(j + n - 1), (j, 1, 1))", "Sum(1/(j + n - 1), (j, k - k + 1, 1))"]
)
def test_an_inner_sum_with_no_value_does_not_leave_an_empty_sum(case, inner):
    total = f"Sum({inner}, (k, 1, n))"
    for claim in (f"sqrt({total})**2 == 1", f"Abs({total}) > 0"):  # both are false at n = 0 alone
        assert prove(case(f"n: natural | | {claim}").statement, thorough=False).proved == [False]


def test_a_for_all_cannot_end_at_minus_infinity():
    with pytest.raises(FormulaError, match="cannot end at -oo"):
        parse("a[0] > 0", {"a": "sequence"}, given="ForAll(a[k] > 0, (k, 0, -oo))")


@pytest.mark.parametrize(
    "formula",
    [
        "Derivative(Expectation(X), m) == 0",
        "Differential(Expectation(X), m, 1) == 0",
        "Subs(Expectation(X), m, 3) == Expectation(X)",
        "Sum(Expectation(X), (m, 1, 2)) == 2*Expectation(X)",
        "Limit(norm(x)**2/n, n, oo) == 0",
        "trace(eye(n)) == O(1, (n, oo))",
    ],
)
def test_a_symbol_in_the_kind_of_another_cannot_seem_to_vary(formula):
    with pytest.raises(FormulaError, match=r"is part of the kind of|A size is a symbol"):
        parse(formula, {"m": "real", "X": "Normal(m, 1)", "n": "size", "x": "vector(n)"})
