"""STIX Two Math, cut down to the characters of one page. Few systems have a font that can set MathML."""

from base64 import b64encode
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from ledger.errors import LedgerError
from ledger.report.html.memo import Memo, memo_key

_ALWAYS = [  # so that an ordinary edit to a statement needs no new font
    range(0x20, 0x7F),
    range(0xA0, 0x100),
    range(0x2010, 0x2027),  # dashes, quotes and the ellipsis
    range(0x210E, 0x210F),  # browsers set <mi>h</mi> with this, and other letters with the two ranges below
    range(0x1D434, 0x1D468),
    range(0x1D6E2, 0x1D71C),
    range(0x1D6A4, 0x1D6A6),  # dotless i and j
    range(0x221A, 0x221B),  # the radical, which no formula spells out
]

_ASCII = bytes(range(128))
_LICENCE_NAMES = [0, 1, 2, 13, 14]  # the font's copyright and licence travel with it


def embedded_font(html: str, memo: Memo) -> str:
    """A WOFF font for `html`, in base 64."""
    symbols = "".join(sorted(set(html.encode().translate(None, _ASCII).decode())))
    return memo(memo_key(__file__, symbols), lambda: _subset(symbols))


def _subset(symbols: str) -> str:
    from fontTools import subset

    package = find_spec("ziamath")  # only its font is wanted, and importing it is slow
    if package is None or package.origin is None:
        raise LedgerError("The report's font comes from the package ziamath, which is missing. Install it.")
    options = subset.Options(
        flavor="woff", hinting=False, layout_features=["ssty", "dtls", "flac"], name_IDs=_LICENCE_NAMES
    )
    options.drop_tables += ["GPOS", "FFTM"]
    codes = {ord(symbol) for symbol in symbols}.union(*_ALWAYS)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=codes)
    data = BytesIO()
    with subset.load_font(Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf", options) as font:
        subsetter.subset(font)
        subset.save_font(font, data, options)
    return b64encode(data.getvalue()).decode()
