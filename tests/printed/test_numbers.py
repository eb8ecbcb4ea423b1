from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.printed import UnreadableNumber, looks_numeric, numbers_in, plain, read_value

# Each value, and its numbers to the digit that is printed.
VALUES = {
    "0.000390": "0.000390",
    "3.9E-4": "0.00039",
    "5.": "5",
    r"4.2\times10^{-3}": "0.0042",
    r"$4.2 \cdot 10^{- 3}$": "0.0042",
    "4.2 × 10^-3": "0.0042",
    "4.2 × 10⁻³": "0.0042",
    "4.2*10^(-3)": "0.0042",
    r"4.2x10\textsuperscript{\textminus3}": "0.0042",
    r"4.2\mathrm{e}{-3}": "0.0042",
    "1.5 x 10^12": "1.5e12",
    "$10^{-3}$": "0.001",
    r"12\%": "0.12",
    r"12.50\,\%": "0.1250",
    "12 per cent": "0.12",
    "12,500": "12500",
    "1{,}234{,}567.8": "1234567.8",
    r"12\,500": "12500",
    r"0.123\,456\,7": "0.1234567",
    "−0.5": "-0.5",
    "--0.5": "-0.5",
    "$-$0.5": "-0.5",
    "–.5": "-0.5",
    r"-\$3.50": "-3.50",
    r"$\sim$12": "12",
    "25.6M": "25.6e6",
    "1.5 million": "1.5e6",
    "300 K": "300",
    "12.5ms": "12.5",
    "16GB": "16",
    r"3.2$\times$": "3.2",
    r"9.8 m/s$^2$": "9.8",
    "n = 12": "12",
    "$R^2=.93$": "0.93",
    "t(28) = 2.10": "2.10",
    r"\textbf{91.2}$^{\dagger}$": "91.2",
    r"\cellcolor[gray]{0.9}\color{red!50}\phantom{0}1.5\tnote{1}": "1.5",
    r"\kern-2pt 1.5": "1.5",
    r"$-$0.12$^{***}$": "-0.12",
    r"0.12\textsuperscript{a}": "0.12",
    "(0.045)": "0.045",
    r"\num{1.2e-3}": "0.0012",
    r"\num[round-mode=places]{0,25}": "0.25",
    r"\SI{12}{\percent}": "0.12",
    r"\qty{3.0}{\kilo\meter}": "3.0",
    r"1.23 \pm 0.04": "1.23 0.04",
    "1.23 +/- 0.04": "1.23 0.04",
    r"85.2{\scriptsize$\pm$0.3}": "85.2 0.3",
    r"$85.2_{\pm 0.3}$": "85.2 0.3",
    "$85.2_{0.3}$": "85.2 0.3",
    r"12.3 \pm 0.4\%": "0.123 0.004",
    r"12.3\% \pm 0.4": "0.123 0.004",
    r"(1.23 \pm 0.04)\times10^{-3}": "0.00123 0.00004",
    r"\num{1.23+-0.04e-3}": "0.00123 0.00004",
    "1.23 ± 4e-3": "1.23 0.004",
    "1.234(5)": "1.234 0.005",
    "1.234(56)e2": "123.4 5.6",
    "85.2 (0.3)": "85.2 0.3",
    r"120 (34.5\%)": "120 0.345",
    "0.12 [-0.05, 0.20]": "0.12 -0.05 0.20",
    "1.2 (0.9--1.6)": "1.2 0.9 1.6",
    "$1.2_{-0.2}^{+0.3}$": "1.2 0.3 -0.2",
    "$10^{+3}_{-2}$": "10 3 -2",
    "76.1/92.9": "76.1 92.9",
    r"85.2 ($\uparrow$1.3)": "85.2 1.3",
}


@pytest.mark.parametrize("typed", VALUES)
def test_a_value_is_read_to_its_last_digit(typed):
    wanted = [Decimal(number) for number in VALUES[typed].split()]
    assert [(number.value, 2 * number.half_unit, number.bound) for number in read_value(typed)] == [
        (number, Fraction(10) ** number.as_tuple().exponent, None) for number in wanted
    ]
    assert looks_numeric(typed)


@pytest.mark.parametrize(
    ("typed", "met", "missed"),
    [
        ("p < .001", "0.0009", "0.001"),
        (r"$p \leq 10^{-3}$", "0.001", "0.0011"),
        (r"\textgreater 1,200", "1201", "1200"),
        ("1200+", "1200", "1199"),
        (r"<5\%", "0.049", "0.05"),
        (r"\frac{1}{3}", str(1 / 3), "0.333"),
        ("2^{10}", "1024", "1025"),
    ],
)
def test_bounds_and_exact_numbers(typed, met, missed):
    (number,) = read_value(typed)
    assert (number.admits(Fraction(met)), number.admits(Fraction(missed))) == (True, False)


@pytest.mark.parametrize(
    "typed",
    [
        *("1,23", "0,123", "1,2345", "1.234,5", r"\num{12,500}", "1.2.3", "1 2", "4.2 x 10", "1e", "1e99999"),
        *(r"\sqrt{2}", r"2\pi", "3^2", "2n", "1.2 ±", "(1.2", "2020-01-05", "1:30", r"0.\overline{3}", "5!"),
        *(r"\unknown{5}", r"1\frac{1}{2} ± ±", "9" * 2000),
    ],
    ids=lambda typed: typed[:20],
)
def test_what_is_in_doubt_is_refused(typed):
    assert looks_numeric(typed)
    with pytest.raises(UnreadableNumber, match="not a number that can be read"):
        read_value(typed)


@pytest.mark.parametrize("typed", ["no", "ResNet-50", "F1", "--", "n/a", r"\checkmark", ""])
def test_text_is_no_number(typed):
    assert not looks_numeric(typed)


def test_the_numbers_of_prose():
    prose = plain(
        r"On CIFAR-10, ResNet50's $F_1$ and $R^2$ rise by 3.5\% ($p < .001$; 12,500 runs, $- 2$ each)---7 to "
        r"$(1.2\pm0.1)\times10^{-3}$, in 5, 6 or 1.234(5) ways \cite{a2020}, not 1,23 or $2\pi$. "
        r"It cost \$4.50."
    )
    assert [found[0] for found in numbers_in(prose)] == [
        *(
            "3.5%",
            "< .001",
            "12,500",
            "-2",
            "7",
            "(1.2±0.1)×10⁻³",
            "5",
            "6",
            "1.234(5)",
            "1,23",
            "2π",
            "$4.50",
        ),
    ]


WRAPPERS = ["%s", "$%s$", r"\textbf{%s}", r"{\bf %s}", r"$\mathbf{%s}^{*}$", r"\textcolor{red}{%s}", " %s~"]


@given(
    st.integers(0, 10**9),
    st.integers(0, 6),
    st.integers(-30, 30),
    st.sampled_from(["", "+", "-", "−", "--", r"\textminus "]),
    st.sampled_from(["", ",", "{,}", r"\,"]),
    st.sampled_from(["e%d", "E%+03d", r"\times10^{%d}", r" \cdot 10^{%d}", " x 10^%d"]),
    st.sampled_from(WRAPPERS),
)
def test_every_spelling_of_a_number_reads_alike(digits, places, power, sign, separator, exponent, wrapper):
    size = Decimal(digits).scaleb(-places)
    typed = wrapper % (sign + f"{size:,f}".replace(",", separator) + exponent % power)
    (number,) = read_value(typed)
    assert number.value == Fraction(size) * Fraction(10) ** power * (1 if sign in "+" else -1)
    assert number.half_unit == Fraction(10) ** (power - places) / 2
    assert [read_value(found[0]) for found in numbers_in(f"It is {plain(typed)}, we find.")] == [(number,)]


PIECES = [
    *"0129.,-+±%(){}[]$^_ ex×/<=*~\\⁻³⁄٣",
    "10",
    "000",
    r"\num",
    r"\frac",
    r"\pm",
    r"\kern",
    r"\hat",
    "M",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused(typed):
    with suppress(UnreadableNumber):
        assert all(number.half_unit >= 0 for number in read_value(typed))
        assert looks_numeric(typed)
