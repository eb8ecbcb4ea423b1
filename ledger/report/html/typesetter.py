"""Turns a ledger's text into markup, and supplies a font with the symbols that it used."""

import re
from collections.abc import Mapping

from markupsafe import Markup

from ledger import tex
from ledger.records import ClaimFile
from ledger.report.html.font import embedded_font
from ledger.report.html.memo import Memo

# Chromium enlarges a bracket only in a row, so `\big)^2` needs one around its base.
_SIZED_BASE = re.compile(r"(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")
# Firefox shades the edges of a wrapper that scrolls, and not those of the mathematics itself.
_DISPLAY = re.compile(r'<math display="block">.*?</math>', re.DOTALL)


class Typesetter:
    def __init__(self, files: Mapping[str, ClaimFile]) -> None:
        self._files = files
        self._typeset: list[str] = []

    def prose(self, text: str, file: str | None) -> Markup:
        """Text of the claim file `file`, which lint has accepted."""
        html = tex.to_html(text, self._files[file]["macros"] if file else {})
        return self._finished(html) if "<math" in html else Markup(html)

    def caption(self, text: str, file: str | None = None) -> str:
        """Text of a check or a citation. No lint has seen it, so what is not TeX is shown as typed."""
        try:
            return self.prose(text, file)
        except tex.TexError:
            return text

    def formula(self, source: str) -> str:
        """A formula check as it was parsed; empty if it is too long to typeset."""
        if "\\\\" in source and "\\begin" not in source:  # rows with nothing around them
            source = rf"\begin{{aligned}}{source}\end{{aligned}}"
        return self._mathematics(source, display=True)

    def inline_formula(self, source: str) -> str:
        return self._mathematics(rf"\displaystyle {source}", display=False)

    def _mathematics(self, source: str, *, display: bool) -> str:
        try:
            html = tex.mathml(tex.Formula(source, display))
        except tex.TexError:
            return ""
        return self._finished(html)

    def _finished(self, html: str) -> Markup:
        self._typeset.append(html)
        html = _DISPLAY.sub(lambda match: f'<span class="scroll">{match[0]}</span>', html)
        return Markup(_SIZED_BASE.sub(r"\1<mrow>\2</mrow>", html) if "minsize" in html else html)

    def font(self, memo: Memo) -> str:
        """A font for all that was typeset so far, in base 64; empty if there was no mathematics."""
        return embedded_font("".join(self._typeset), memo) if self._typeset else ""
