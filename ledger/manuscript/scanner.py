"""Reads a manuscript from start to end, acting on the few commands that give it its structure."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from ledger.manuscript.conditionals import Conditionals
from ledger.manuscript.environments import DECLARERS, Environments
from ledger.manuscript.files import STYLE_SUFFIXES, Files, Load, load
from ledger.manuscript.model import Manuscript, Theorem
from ledger.manuscript.outline import Outline
from ledger.tex.macros import DEFINERS, Macro, expand, reachable
from ledger.tex.stream import Budget, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, name_of, source_of, tokenize

_VERBATIM = (
    *(
        "verbatim",
        "verbatim*",
        "Verbatim",
        "lstlisting",
        "minted",
        "comment",
        "filecontents",
        "filecontents*",
    ),
)
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_REFERENCES = (
    *("ref", "eqref", "cref", "Cref", "autoref", "Autoref", "nameref", "vref", "thref", "zcref", "labelcref"),
    *("crefrange", "Crefrange", "theoremref", "lemmaref", "corollaryref", "equationref"),
)
_CITATIONS = ("cite", "citep", "citet", "citealp", "citealt", "parencite", "textcite", "autocite")
_PICTURES = ("figure", "table", "tikzpicture", "wrapfigure")
_GENERATED = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".bbl")


def read_manuscript(
    path: Path,
    *,
    also: Collection[str] = (),
    skip: Collection[str] = (),
    encoding: str = "utf-8",
    load: Load = load,
) -> Manuscript:
    """Read a paper from its main file. `also` and `skip` name environments that are, or are not, claims."""
    files = Files(path, encoding, load)
    scanner = _Scanner(path, Environments(also, skip), files)
    scanner.scan(path, str(path))
    scanner.outline.finish()
    scanner.manuscript.sought = [file.as_posix() for file in files.sought]
    return scanner.manuscript


class _Scanner:
    def __init__(self, path: Path, environments: Environments, files: Files) -> None:
        self.manuscript = Manuscript(path)
        self.outline = Outline(self.manuscript)
        self._environments, self._files = environments, files
        self._conditionals = Conditionals()
        self._budget = Budget()
        self._verbatim = set(_VERBATIM)
        self._styles: set[Path] = set()
        self._in_preamble = False
        self._actions: dict[str, Callable[[Token, Stream], None]] = {
            r"\begin": self._begin,
            r"\end": self._end,
            r"\label": self._label,
            r"\title": self._title,
            r"\icmltitle": self._title,
            r"\IfFileExists": self._if_file_exists,
            r"\endinput": self._end_input,
            **dict.fromkeys((r"\uses", r"\proves", r"\hyperref"), self._link),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\InputIfFileExists"), self._input),
            **dict.fromkeys((r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom"), self._import),
            **dict.fromkeys((r"\documentclass", r"\usepackage", r"\RequirePackage"), self._style),
            **dict.fromkeys((r"\bibliography", r"\addbibresource"), self._bibliography),
            **dict.fromkeys((r"\excludecomment", r"\includecomment", r"\lstnewenvironment"), self._hide),
            **dict.fromkeys(_SECTIONS, self._section),
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(DECLARERS, environments.declare),
            **{rf"\{name}": self._reference for name in _REFERENCES},
            **{rf"\{name}": self._cite for name in _CITATIONS},
        }

    def scan(self, path: Path, where: str) -> None:
        with self._files.reading(path, where) as source:
            stream = Stream(tokenize(source, str(path), self._verbatim), self._budget)
            for token in stream:
                if token.kind == "leave":
                    self.outline.leave("")
                elif token.kind != "command":
                    self._conditionals.braces += token.is_mark("{") - token.is_mark("}")
                    self.outline.write(token)
                elif action := self._actions.get(token.text):
                    action(token, stream)
                elif self._has_structure(token):
                    expand(self.manuscript.macros[token.text], token, stream)
                elif not self._conditionals.handle(token, stream):
                    self.outline.write(token)

    def _has_structure(self, call: Token) -> bool:
        """Whether a macro must be expanded now. The others stay, for the ledger to keep as macros."""
        if call.text not in self.manuscript.macros or call.text in call.inside:
            return False
        macros = reachable(call.text, self.manuscript.macros).values()
        self._budget.spend(sum(len(macro.body) for macro in macros) // 16, call)
        return any(
            macro.drops_an_argument
            or any(name in self._actions or name in (r"\iffalse", r"\fi") for name in macro.commands)
            for macro in macros
        )

    def _define(self, call: Token, stream: Stream) -> None:
        for name, macro in DEFINERS[call.text](stream, call):
            macros = dict(self.manuscript.macros)  # theorems already read keep the old ones
            self._budget.spend(len(macros) // 64, call)
            if call.text == r"\providecommand" and name in macros:
                continue
            if macro and call.text == r"\let":
                macro = macros.get(name_of(macro.body), macro)
            commands = macro.commands if macro else []
            self._conditionals.forget(commands)
            if macro is None or (call.file.endswith(STYLE_SUFFIXES) and "@" in "".join([name, *commands])):
                macros.pop(name, None)
            else:
                macros[name] = macro
            self.manuscript.macros = macros

    def _begin(self, call: Token, stream: Stream) -> None:
        name = kind = stream.name()
        if name == "document":
            self._in_preamble = False
            return
        if wrapper := self._wrapper(name, call):
            expand(wrapper, call._replace(text=f"begin {name}"), stream)
            return
        role = self._environments.role(name)
        title = stream.optional() if role or name.startswith("restatable") else None
        if name.startswith("restatable"):
            kind, _ = stream.name(), stream.argument()
            role = self._environments.role(kind) or "claim"
        if role == "claim" or role == "hypothesis":
            status = self._environments.status(kind)
            theorem = Theorem(kind, call.where, status, self.manuscript.macros)
            self.outline.enter_theorem(name, call, theorem)
            if (prefix := self._environments.label_prefixes.get(name)) is not None:
                title, label = stream.argument(), stream.name()
                if label:
                    self.outline.label(f"{prefix}:{label}" if prefix else label)
        elif role == "proof":
            self.outline.enter_proof(name, call)
            title = stream.argument() if title is None and stream.at("{") else title
        else:
            self.manuscript.passed_over[name] += role == "other"
            self.outline.write(call._replace(kind="begin", text=name))
            self.outline.enter(name, call)
            return
        self.outline.manuscript.record(call._replace(kind="begin", text=name))
        if title:
            self._heading(title, call, stream)

    def _end(self, call: Token, stream: Stream) -> None:
        name = stream.name()
        if name == "document":
            self._end_input(call, stream)
        elif self._wrapper(name, call):
            expand(
                self.manuscript.macros.get(f"end {name}", Macro(())),
                call._replace(text=f"begin {name}"),
                stream,
            )
        else:
            if self.outline.scope.is_statement:
                self.outline.manuscript.record(call._replace(kind="end", text=name))
            else:
                self.outline.write(call._replace(kind="end", text=name))
            self.outline.leave(name)

    def _wrapper(self, name: str, call: Token) -> Macro | None:
        """The opening code of the author's own environment, if that is what tells its meaning."""
        macro = self.manuscript.macros.get(f"begin {name}")
        if macro is None or f"begin {name}" in call.inside:
            return None
        role = self._environments.role
        opened = re.findall(r"\\begin\s*\{([^{}]*)\}", source_of(macro.body))
        if any(role(inner) or inner.startswith("restatable") for inner in opened):
            return macro
        # The older way to open an environment is \inner for \begin{inner}.
        if role(name) is None and (inner := next((c[1:] for c in macro.commands if role(c[1:])), None)):
            self._environments.headings[name] = self._environments.headings.get(inner, inner)
        return macro if opened and role(name) is None else None

    def _heading(self, title: list[Token], call: Token, stream: Stream) -> None:
        self.outline.enter_heading(call)
        stream.push([*title, call._replace(kind="leave", text="")])

    def _section(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        stream.optional()
        title = stream.argument()
        is_proof = "proof" in name_of(title).lower()
        self.manuscript.headings.add(name_of(title))
        self.outline.start_section(_SECTIONS.index(call.text), is_proof)
        if is_proof:
            self._heading(title, call, stream)
        else:
            stream.push(title)

    def _title(self, call: Token, stream: Stream) -> None:
        stream.optional()
        self.manuscript.title = stream.argument()

    def _label(self, call: Token, stream: Stream) -> None:
        stream.optional()
        if label := stream.name():
            self.outline.label(label)
            self.outline.manuscript.record(call._replace(kind="label", text=label))

    def _reference(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        stream.optional()
        labels = stream.names() + (stream.names() if call.text.endswith("range") else [])
        self.outline.refer(labels)
        self.outline.write(call._replace(kind="reference", text=f"[{', '.join(labels)}]"))

    def _link(self, call: Token, stream: Stream) -> None:
        r"""`\hyperref[label]`, and the `\uses` and `\proves` of a blueprint: none prints its label."""
        labels = [name_of(stream.optional() or [])] if call.text == r"\hyperref" else stream.names()
        if call.text == r"\proves":
            self.outline.scope.proof.of += labels
        else:
            self.outline.refer(labels)

    def _cite(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        notes = [name_of(stream.optional() or []).replace("~", " ") for _ in range(2)]
        keys = stream.names()
        self.outline.cite(keys)
        self.outline.write(call._replace(kind="reference", text=f"[{', '.join(filter(None, keys + notes))}]"))

    def _hide(self, call: Token, stream: Stream) -> None:
        name = stream.name()
        if call.text == r"\includecomment" or not self._conditionals.certain:
            self._verbatim.discard(name)
        else:
            self._verbatim.add(name)

    def _end_input(self, call: Token, stream: Stream) -> None:
        if self._conditionals.certain:
            stream.close()

    def _if_file_exists(self, call: Token, stream: Stream) -> None:
        name, present, absent = self._file_name(stream), stream.argument(), stream.argument()
        stream.push(present if self._files.find(name, ".tex") else absent)

    def _input(self, call: Token, stream: Stream) -> None:
        name = self._file_name(stream)
        if name.endswith(_GENERATED):
            return
        if path := self._files.find(name, ".tex"):
            self.scan(path, call.where)
        elif call.text != r"\InputIfFileExists":
            problem = f"{call.where}: cannot find '{name}', which {call.text} names."
            if not (self._in_preamble or self._conditionals.undecided or self.outline.within(*_PICTURES)):
                raise UnreadableManuscript(f"{problem} It may hold theorems: restore it, or cut the line.")
            self.manuscript.warnings.append(f"{problem} It was passed over.")

    def _import(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        folders = self._files.folders
        folders.append(folders[-1 if call.text.startswith(r"\sub") else 0] / self._file_name(stream))
        self._input(call, stream)
        folders.pop()

    def _file_name(self, stream: Stream) -> str:
        token = stream.peek()
        if token and token.kind == "text":  # \input file
            token = next(token for token in stream if not token.text.isspace())
            name = token.text.split()[0]
            stream.push([token._replace(text=" " + token.text.lstrip()[len(name) :])])
            return name
        argument, parts = Stream(stream.argument(), self._budget), []
        for token in argument:
            if (
                token.kind == "command"
                and token.text in self.manuscript.macros
                and token.text not in token.inside
            ):
                expand(self.manuscript.macros[token.text], token, argument)
            elif token.kind != "mark":
                parts.append(token)
        return name_of(parts).replace('"', "")

    def _style(self, call: Token, stream: Stream) -> None:
        """Read a class or a package that lies beside the paper, for what it defines."""
        stream.optional()
        self._in_preamble |= call.text == r"\documentclass"
        for name in stream.names():
            path = self._files.find(name, ".cls" if call.text == r"\documentclass" else ".sty")
            if path and path not in self._styles:
                self._styles.add(path)
                conditionals = self._conditionals
                outer = list(conditionals.open), conditionals.braces
                outline, self.outline = self.outline, Outline(Manuscript(path))
                try:
                    self.scan(path, call.where)
                except UnreadableManuscript as error:  # style files play tricks that only TeX can follow
                    self.manuscript.warnings.append(f"Only a part of {path} was understood: {error}")
                (conditionals.open, conditionals.braces), self.outline = outer, outline

    def _bibliography(self, call: Token, stream: Stream) -> None:
        stream.optional()
        paths = (self._files.find(name, ".bib") for name in stream.names())
        self.manuscript.bibliographies += filter(None, paths)
