"""What the commands of LaTeX and its usual packages print, in terms of simpler ones. See `macros.table`."""

import re

from ledger.tex.macros import NO_VALUE, Macro, define, table
from ledger.tex.tokens import Token, braced, name_of, tokenize
from ledger.tex.units import SIUNITX

# Text that is struck out, or is a remark between the authors. It is no part of the paper.
REVISIONS = table(r"""
    deleted chdeleted : o m
    added chadded highlight : o m => #2
    replaced chreplaced : o m m => #2
    sout xout DIFdel DIFdelFL : m
    DIFadd DIFaddFL : m => #1
    DIFdelbegin DIFdelend DIFaddbegin DIFaddend DIFdelbeginFL DIFdelendFL DIFaddbeginFL DIFaddendFL
    todo chcomment marginpar pdfcomment pdfmargincomment fxnote fxwarning fxerror fxfatal : o m
""")

# In prose and in formulas alike.
EVERYWHERE = {
    **REVISIONS,
    **SIUNITX,
    **table(r"""
    relax protect nobreak allowbreak unskip ignorespaces ignorespacesafterend leavevmode noindent indent null
    nonumber notag qed qedhere qedsymbol centering raggedright raggedleft sloppy strut selectfont normalfont
    tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge boldmath unboldmath
        | smaller larger
    phantomsection leanok mathlibok notready allowdisplaybreaks samepage frenchspacing global long - / @ m@th
    noexpand expandafter begingroup endgroup makeatletter makeatother NoValue BooleanTrue BooleanFalse
        | nonscript
    hline toprule midrule bottomrule hdashline hss nointerlineskip offinterlineskip normalcolor tightlist
    nopagebreak pagebreak nolinebreak displaybreak footnotemark addlinespace : o
    index glossary lean discussion thanks noalign cline hypersetup sisetup pagestyle thispagestyle nocite : m
    stepcounter refstepcounter fontfamily fontseries fontshape fontencoding linespread selectlanguage : m
    mathversion theoremstyle tikzset vphantom hyphenation : m
    label color rowcolor cellcolor nomenclature : o m
    tag vspace enlargethispage : s m
    cmidrule : o d() m
    setlength addtolength setcounter addtocounter fontsize settowidth : m m
    addcontentsline : m m m
    rule : o m m
    kern mkern vskip raise lower penalty itemsep parskip parindent arraycolsep tabcolsep : L
    hskip mskip : L => \ {}
    hspace mspace hphantom phantom : s m => \ {}
    hfill hfil enskip dotfill => \ {}
    textcolor : o m m => {#3}
    href hyperlink hypertarget foreignlanguage pdftooltip : m m => {#2}
    hyperref smash : o m => {#2}
    texorpdfstring : m m => #1
    raisebox : m o o m => \mbox{#4}
    scalebox : m o m => \mbox{#3}
    rotatebox colorbox adjustbox : o m m => \mbox{#3}
    resizebox fcolorbox : s m m m => \mbox{#4}
    makebox framebox : o o m => \mbox{#3}
    parbox : o o o m m => \mbox{#5}
    shortstack makecell : o m => \mbox{#2}
    multirow : o m o m o m => #6
    llap rlap clap fbox reflectbox centerline : m => \mbox{#1}
    hbox vbox vtop => \mbox
    pushQED : m
    popQED AP
    knowledge : m g
    kl intro reintro : s d() o d() m => {#5}
    cmdkl : m => {#1}
    withkl : m m => #2
    nicefrac sfrac : o m m => \ensuremath{{#2}/{#3}}
    """),
}

PROSE = table(r"""
    text textrm textit textbf textsf texttt textsc textsl textup textmd textnormal emph mbox : m => {#1}
    underline uline uuline uwave dashuline dotuline ul hl so caps textls mathrm mathbf mathit mathsf : m
        | => {#1}
    MakeUppercase MakeLowercase MakeTextUppercase uppercase lowercase NoCaseChange mkbibemph : m => {#1}
    url path nolinkurl doi detokenize ensuretext : m => {#1}
    rm it bf sf tt sc sl em itshape slshape upshape scshape bfseries mdseries rmfamily sffamily ttfamily
    bgroup egroup
    cancel bcancel xcancel st : m
    mintinline : o m m => {#3}
    noopsort SortNoop includegraphics : s o m
    bibinfo bibfield : m m => {#2}
    gls Gls glspl Glspl ac acs acl acf acp acrshort acrlong acrfull : s o m => {#3}
    enquote textquote say mkbibquote : s o m => “#3”
    footnote footnotetext sidenote marginnote : o m => \ (#2)
    caption paragraph subparagraph : s o m => \ #3\ {}
    textsuperscript : m => \ensuremath{^{\text{#1}}}
    textsubscript : m => \ensuremath{_{\text{#1}}}
    multicolumn : m m m => #3
    linebreak : o => \ {}
    newline space quad qquad enspace thinspace nobreakspace newblock break , ; > smallskip medskip
        | bigskip => \ {}
    vfill newpage clearpage tabularnewline => \ {}
    !
    TextOrMath : m m => #1
    LaTeX => LaTeX
    LaTeXe => LaTeX2e
    TeX => TeX
    BibTeX => BibTeX
    slash => /
    hyp hyphen => -
    dots ldots textellipsis dotsc dotso => …
    cprime => ′
""")

_OPERATORS = "tr Tr rank erf Res sgn lcm sech csch arcsec arccsc arccot asin acos atan asec acsc acot"
_MATHEMATICS = table(r"""
    dotsc dotso hdots mathellipsis => \ldots
    dotsb dotsm dotsi => \cdots
    adots => \iddots
    hdotsfor : o m => \cdots
    pmb mathbold mathbfit symbfit => \boldsymbol
    mathds mathbbm mathbbmss mathbbold vmathbb => \mathbb
    symcal EuScript CMcal mathpzc => \mathcal
    mathnormal => \mathit
    mathup => \mathrm
    euscr => \mathscr
    widebar overbar => \overline
    wideparen => \overparen
    undertilde => \utilde
    vv => \overrightarrow
    xspace sc sl em scshape itshape upshape bfseries rmfamily sffamily limits nolimits displaylimits
        | adjustlimits
    MoveEqLeft : o
    ensurestackMath DOTSB DOTSI DOTSX nobreakdash ArrowBetweenLines mit
    newmcodes@ nolimits@ nmlimits@ slimits@ ilimits@
    qopname : m m m => \operatorname{#3}
    pdfliteral uproot leftroot raisetag mathtoolsset : m
    xmathstrut : o m
    crampedllap crampedrlap crampedclap cramped : o m => {#2}
    mathclap mathllap mathrlap lefteqn shoveleft shoveright : o m => {#2}
    mathlarger mathsmaller mathmbox vcenter : m => {#1}
    smashoperator : o m => #2
    mathmakebox : o o m => {#3}
    mathchoice : m m m m => {#2}
    mathpalette : m m => #1{}{#2}
    TextOrMath : m m => #2
    bgroup egroup
    sp => ^
    hiderel : m => #1
    condition : s o m => ,\quad\IfBooleanTF{#1}{#3}{\text{#3}}
    Aboxed => \boxed
    crampedsubstack => \substack
    overunderset : m m m => \overset{#1}{\underset{#2}{#3}}
    stackon : o m m => \overset{#3}{#2}
    stackunder : o m m => \underset{#3}{#2}
    displaylines : m => \begin{gathered}#1\end{gathered}
    tensor : s o m m => \IfValueT{#2}{{}#2}{#3}#4
    indices : s m => #2
    scaleobj : m m => {#2}
    scalerel stretchrel : s o m m => {#3}\IfBooleanF{#1}{#4}
    textcircled : m => \text{(#1)}
    thetag : m => (#1)
    uline ul => \underline
    hl : m => {#1}
    hm => \boldsymbol
    varmathbb mathbbmtt => \mathbb
    mathbfcal : m => \boldsymbol{\mathcal{#1}}
    mathsfit => \mathsf
    xLongleftarrow => \xLeftarrow
    vnabla => \nabla
    ref cref Cref autoref cite : s o m => \text{[#3]}
    sb => _
    cr newline tabularnewline => \\
    linebreak : o
    footnote : o m => \text{ (#2)}
    substack : m => \begin{subarray}{c}#1\end{subarray}
    splitfrac splitdfrac : m m => \begin{subarray}{c}#1\\#2\end{subarray}
    pmatrix : m => \begin{pmatrix}#1\end{pmatrix}
    matrix : m => \begin{matrix}#1\end{matrix}
    cases : m => \begin{cases}#1\end{cases}
    eqalign : m => \begin{aligned}#1\end{aligned}
    intertext shortintertext : m => \\\text{#1}\\
    vdotswithin shortvdotswithin : s m => \vdots
    nicefrac sfrac faktor : o m m => {#2}/{#3}
    cancelto : m m => \overset{#1}{\cancel{#2}}
    accentset : m m => \overset{#1}{#2}
    underaccent : m m => \underset{#1}{#2}
    mathsection => \S
    mathparagraph => \P
    mathdollar => \$
    mathunderscore textunderscore => \_
    varliminf => \mathop{\underline{\mathrm{lim}}}
    varlimsup => \mathop{\overline{\mathrm{lim}}}
    varinjlim => \mathop{\underrightarrow{\mathrm{lim}}}
    varprojlim => \mathop{\underleftarrow{\mathrm{lim}}}
    xlongrightarrow => \xrightarrow
    xlongleftarrow => \xleftarrow
    xLongrightarrow => \xRightarrow
    xlongleftrightarrow => \xleftrightarrow
    mleft => \left
    mright => \right
    delimsize => \middle
    mleftright mleftrightrestore
    lBrack => \llbracket
    rBrack => \rrbracket
    slash => /
    ordinarycolon => :
    centerdot bigcdot sqbullet => \cdot
    smallsetminus => \setminus
    smallint => \int
    thicksim => \sim
    thickapprox => \approx
    medcup => \cup
    medcap => \cap
    longhookrightarrow => \hookrightarrow
    Colon => \dblcolon
    ocircle => \bigcirc
    with => \mathbin{\&}
    dashint => \fint
    centernot => \not
    root : m m m => \sqrt[#1]{#3}
    inferrule : s o m m => \frac{#3}{#4}
    and => \qquad
    proofname => \text{Proof}
""")

_PHYSICS = table(r"""
    pqty : s m => \left(#2\right)
    bqty : s m => \left[#2\right]
    Bqty : s m => \left\{#2\right\}
    vqty abs absolutevalue : s t\big t\Big t\bigg t\Bigg m => \left\lvert#6\right\rvert
    norm : s t\big t\Big t\bigg t\Bigg m => \left\lVert#6\right\rVert
    order : s t\big t\Big t\bigg t\Bigg m => \mathcal{O}\left(#6\right)
    eval evaluated : s g d(| d[| => \IfValueT{#2}{\left.#2\right|}
        | \IfValueT{#3}{\left(#3\right|}\IfValueT{#4}{\left[#4\right|}
    comm commutator : s t\big t\Big t\bigg t\Bigg m m => \left[#6,#7\right]
    acomm anticommutator pb poissonbracket : s t\big t\Big t\bigg t\Bigg m m => \left\{#6,#7\right\}
    vb vectorbold : s m => \IfBooleanTF{#1}{\boldsymbol}{\mathbf}{#2}
    va vectorarrow : s m => \vec{\IfBooleanTF{#1}{\boldsymbol}{\mathbf}{#2}}
    vu vectorunit : s m => \hat{\IfBooleanTF{#1}{\boldsymbol}{\mathbf}{#2}}
    vdot dotproduct => \cdot
    cross cp crossproduct => \times
    grad gradient => \nabla
    divergence => \nabla\cdot
    curl => \nabla\times
    laplacian => \nabla^2
    divisionsymbol => ÷
    trace => \operatorname{tr}
    Trace => \operatorname{Tr}
    pv principalvalue => \mathcal{P}
    PV => \operatorname{P.V.}
    real => ℜ
    imaginary => ℑ
    qq qqtext : s m => \quad\text{#2}\quad
    qc qcomma => ,\quad
    qcc => \quad\text{c.c.}\quad
    dd differential : o => \mathrm{d}\IfValueT{#1}{^{#1}}
    var variation : o => \delta\IfValueT{#1}{^{#1}}
    flatfrac : m m => \left.#1\middle/#2\right.
    bra : s m => \left\langle#2\right|
    ket : s m => \left|#2\right\rangle
    braket : s m g => \IfValueTF{#3}{\left\langle#2\middle|#3\right\rangle}{\braket{#2}}
    ip innerproduct : s m g => \left\langle#2\middle|\IfValueTF{#3}{#3}{#2}\right\rangle
    op dyad ketbra outerproduct : s m g => \left|#2\middle\rangle\!\middle\langle\IfValueTF{#3}{#3}{#2}\right|
    ev expval expectationvalue : s s m g =>
        | \left\langle\IfValueTF{#4}{#4\middle|#3\middle|#4}{#3}\right\rangle
    mel matrixel matrixelement : s s m m m => \left\langle#3\middle|#4\middle|#5\right\rangle
    pmqty Pmqty spmqty sPmqty : m => \begin{pmatrix}#1\end{pmatrix}
    bmqty sbmqty : m => \begin{bmatrix}#1\end{bmatrix}
    vmqty svmqty mdet smdet matrixdeterminant : m => \begin{vmatrix}#1\end{vmatrix}
    mqty smqty matrixquantity smallmatrixquantity : s g d() o d|| => \IfValueT{#2}{\matrix{#2}}
        | \IfValueT{#3}{\pmqty{#3}}\IfValueT{#4}{\bmqty{#4}}\IfValueT{#5}{\vmqty{#5}}
    quantity : t\big t\Big t\bigg t\Bigg g => \IfValueTF{#5}{\Bqty{#5}}{\@quantity}
    @quantity : d() => \IfValueTF{#1}{\pqty{#1}}{\@quantity@}
    @quantity@ : d|| => \IfValueT{#1}{\vqty{#1}}
""")
_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
# Symbols of amssymb, stmaryrd and others that math-core lacks: each a name, and then its character.
_SYMBOLS = {
    "mathrel": "mapsfrom↤ longmapsfrom⟻ Mapsto⤇ Mapsfrom⤆ Longmapsto⟾ Longmapsfrom⟽ Perp⫫ Vbar⫫ Bot⫫ "
    "smallfrown⌢ smallsmile⌣ dasharrow⇢ nsimeq≄ apprle≲ apprge≳ preceqq⪳ succeqq⪴ leftsquigarrow⇜ nuparrow⤉ "
    "ndownarrow⤈ Nearrow⇗ Searrow⇘ Swarrow⇙ Nwarrow⇖ leftarrowtriangle⇽ rightarrowtriangle⇾ multimapinv⟜ "
    "varpropto∝ multimapboth⧟ updownarrows⇅ downuparrows⇵ corresponds≙ strictif⥽ leftslice⪦ rightslice⪧",
    "mathbin": "sslash⫽ varparallel⫽ parr⅋ invamp⅋ bindnasrepma⅋ fatsemi⨟ interleave⫴ talloblong⫾ boxast⧆ "
    "boxbar◫ boxslash⧄ boxbslash⧅ boxcircle⧇ boxbox⧈ cupdot⊍ dotcup⊍ LHD◀ RHD▶ medcirc○ medbullet● oast⊛",
    "mathop": "varprod⨉ biginterleave⫼",
    "mathopen": "Lbag⟅ lbag⟅",
    "mathclose": "Rbag⟆ rbag⟆",
    "mathord": "diameter⌀ Diamondblack◆ Circle○ CIRCLE● varheartsuit♥ vardiamondsuit♦ Sun☉ Earth⊕",
}
_ACCENTS = "hat tilde bar vec dot ddot check breve acute grave"
_TEXT_SYMBOLS = "i o O l L ss ae AA textdagger textasciitilde textbackslash textmu textquotesingle LaTeX"
_CLASSES = "P NP coNP PSPACE EXP NEXP BPP BQP RP ZPP PP PH L NL NC AC IP AM MA QMA FPT poly"
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi varphi chi psi omega"
)


def _derivative(d: str) -> Macro:
    def fraction(_: list[Token], order: list[Token], *given: list[Token]) -> list[Token]:
        parts = [name_of(part) for part in given if part != [NO_VALUE]]
        top, variables = ("", parts) if len(parts) == 1 else (parts[0], parts[1:])
        power = "" if order == [NO_VALUE] else f"^{{{name_of(order)}}}"
        bottom = r"\,".join(f"{d} {f'{{{name}}}' if power else name}{power}" for name in variables)
        return list(tokenize(rf"\frac{{{d}{'^2' if len(variables) == 2 else power} {top}}}{{{bottom}}}"))

    return define("s o m g g" if d == r"\partial" else "s o m g", fraction)


def _quantity(first: list[Token], second: list[Token]) -> list[Token]:
    r"""siunitx's `\qty` has a number and a unit. That of physics has one group, or else brackets."""
    if second != [NO_VALUE]:
        return [Token("command", r"\SI"), *braced(first), *braced(second)]
    return [Token("command", r"\quantity"), *([] if first == [NO_VALUE] else braced(first))]


def _option_or_bracket(option: list[Token], first: list[Token], second: list[Token]) -> list[Token]:
    if option == [NO_VALUE] or second != [NO_VALUE]:
        return _quantity(first, second)
    return [Token("command", r"\bqty"), *braced(option), *([] if first == [NO_VALUE] else braced(first))]


def _general_fraction(*given: list[Token]) -> list[Token]:
    left, right, rule, _, top, bottom = map(name_of, given)
    has_no_rule = re.fullmatch(r"[0.]+ ?[a-z]*|\\z@", rule)
    fraction = rf"{{{top}\atop {bottom}}}" if has_no_rule else rf"\frac{{{top}}}{{{bottom}}}"
    return list(tokenize(rf"\left{{{left}}}{fraction}\right{{{right}}}"))


def _diagonal(entries: list[str], anti: bool = False, rest: str = "") -> list[Token]:
    rows = [[entry if n == m else rest for m in range(len(entries))] for n, entry in enumerate(entries)]
    return list(tokenize(r"\\ ".join("&".join(row[::-1] if anti else row) for row in rows)))


def _size(tokens: list[Token]) -> int:
    return int(name_of(tokens)) if name_of(tokens) in list("123456789") else 1


def _uniform(entry: list[Token], rows: list[Token], columns: list[Token]) -> list[Token]:
    row = "&".join([name_of(entry)] * _size(rows if columns == [NO_VALUE] else columns))
    return list(tokenize(r"\\ ".join([row] * _size(rows))))


def _filler(option: list[Token]) -> str:
    return "" if option == [NO_VALUE] else name_of(option)


def _in_formula(argument: list[Token]) -> list[Token]:
    r"""`\ensuremath` is no group, so a `\mathchoice` in it may take arguments from beyond its end."""
    return argument if name_of(argument[:1]) == r"\mathchoice" else braced(argument)


FORMULAS = {
    r"\ensuremath": define("m", _in_formula),
    **{rf"\{name}": define("", rf"\operatorname{{{name}}}") for name in _OPERATORS.split()},
    **{rf"\q{word}": define("s", rf"\quad\text{{{word}}}\quad") for word in _WORDS.split()},
    **{rf"\up{name}": define("", rf"\mathrm{{\{name}}}") for name in _GREEK.split()},
    **{rf"\Up{name}": define("", rf"\{name.title()}") for name in _GREEK.split()},
    **{
        f"\\{word[:-1]}": define("", rf"\{kind}{{{word[-1]}}}")
        for kind, words in _SYMBOLS.items()
        for word in words.split()
    },
    **{f"\\{name.title()}": define("", f"\\{name}") for name in _ACCENTS.split()},
    **{f"\\{name}": define("", rf"\text{{\{name}}}") for name in _TEXT_SYMBOLS.split()},
    **_MATHEMATICS,
    **_PHYSICS,
    **dict.fromkeys((r"\dv", r"\derivative", r"\odv"), _derivative(r"\mathrm{d}")),
    **dict.fromkeys((r"\pdv", r"\partialderivative", r"\pderivative"), _derivative(r"\partial")),
    **dict.fromkeys((r"\fdv", r"\functionalderivative"), _derivative(r"\delta")),
    r"\qty": define("o g g", _option_or_bracket),
    r"\genfrac": define("m m m m m m", _general_fraction),
    r"\zmat": define("m g", lambda rows, columns: _uniform([Token("text", "0")], rows, columns)),
    r"\xmat": define("m m m", _uniform),
    r"\imat": define("m", lambda size: _diagonal(["1"] * _size(size), rest="0")),
    r"\dmat": define("o m", lambda rest, items: _diagonal(name_of(items).split(","), rest=_filler(rest))),
    r"\admat": define("o m", lambda rest, items: _diagonal(name_of(items).split(","), True, _filler(rest))),
    r"\multicolumn": define("m m m", lambda n, _, cell: [*cell, *[Token("text", "&")] * (_size(n) - 1)]),
}

# What a package changes, or defines under a name that means something else without it.
LOADED_BY = {
    "physics": table(r"""
        div => \divergence
        braket => \innerproduct
        Re : g => \operatorname{Re}\IfValueT{#1}{\left\{#1\right\}}
        Im : g => \operatorname{Im}\IfValueT{#1}{\left\{#1\right\}}
    """),
    "commath": table(r"""
        abs envert : o m => \left\lvert#2\right\rvert
        norm enVert : o m => \left\lVert#2\right\rVert
        del : o m => \left(#2\right)
        sbr : o m => \left[#2\right]
        cbr set : o m => \left\{#2\right\}
        dif => \mathrm{d}
        od : o m m => \dv[#1]{#2}{#3}
        pd : o m m => \pdv[#1]{#2}{#3}
    """),
    **dict.fromkeys(("soul", "soulutf8"), table("st textst : m")),
    "changes": table("comment : o m"),
    "trackchanges": table("""
        remove note : o m
        add : o m => #2
        change : o m m => #3
        annote : o m m => #2
    """),
    "easyReview": table("""
        remove : m
        add alert : m => #1
        replace substitute : m m => #2
        comment : m m => #1
    """),
    "aastex": table("""
        replaced edit : m m => #2
        explain : m
    """),
    "complexity": {
        rf"\{name}": define("", rf"\ensuremath{{\mathsf{{{name}}}}}") for name in _CLASSES.split()
    },
}
