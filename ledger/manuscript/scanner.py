"""Reads a manuscript from start to end, acting on the few commands that give it its structure."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from ledger.manuscript import pointers
from ledger.manuscript.conditionals import NAMED_TESTS, Conditionals
from ledger.manuscript.defining import Defining
from ledger.manuscript.definitions import WHOLE_BODY
from ledger.manuscript.environments import DECLARERS, Environments
from ledger.manuscript.files import Files
from ledger.manuscript.model import Manuscript, Theorem
from ledger.manuscript.openings import content_of, is_restating, title_of_own, title_of_theorem
from ledger.manuscript.outline import Outline
from ledger.tex.loading import Load, load
from ledger.tex.macros import (
    PLAIN,
    TESTS,
    Macro,
    arguments_of,
    expand,
    expanded,
    meaning,
    substituted,
)
from ledger.tex.packages import LOADED_BY, REVISIONS
from ledger.tex.plain import plain
from ledger.tex.prose import DISPLAYS
from ledger.tex.stream import Allowance, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, braced, name_of, source_of, tokenize

_VERBATIM = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "CCSXML", "luacode")
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_HIDERS = (r"\excludecomment", r"\excludeversion", r"\lstnewenvironment", r"\DefineVerbatimEnvironment")
_STANDARD = (*DISPLAYS, "abstract", "table", "figure", "tabular", "enumerate", "itemize", "cases")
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
    scanner.manuscript.also = tuple(also)
    scanner.manuscript.sought = [file.as_posix() for file in files.sought]
    return scanner.manuscript


class _Scanner:
    def __init__(self, path: Path, environments: Environments, files: Files) -> None:
        self.outline = Outline(Manuscript(path))
        self._environments, self._files = environments, files
        self._conditionals = Conditionals(lambda: self.manuscript.macros)
        self._allowance = Allowance()
        self._verbatim = {*_VERBATIM, "filecontents", "filecontents*"}
        self._styles: set[Path] = set()
        self._in_preamble = False
        self._may_be_argument = False  # of braces that come next
        self._defining = Defining(self.outline, self._conditionals, self._allowance)
        self._actions: dict[str, Callable[[Token, Stream], None]] = {
            **self._defining.actions,
            r"\begin": self._begin,
            r"\end": self._end,
            r"\label": self._label,
            r"\title": self._title,
            r"\icmltitle": self._title,
            r"\IfFileExists": self._if_file_exists,
            r"\endinput": self._end_input,
            r"\lean": self._lean,
            r"\DIFdelbegin": self._deletion,
            **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), self._new_environment),
            **dict.fromkeys((r"\uses", r"\proves", r"\hyperref"), self._link),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\InputIfFileExists"), self._input),
            **dict.fromkeys((r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom"), self._import),
            **dict.fromkeys((r"\documentclass", r"\usepackage", r"\RequirePackage"), self._style),
            **dict.fromkeys((r"\bibliography", r"\addbibresource"), self._bibliography),
            **dict.fromkeys((*_HIDERS, r"\includecomment", r"\includeversion"), self._hide),
            **dict.fromkeys(_SECTIONS, self._section),
            **dict.fromkeys(DECLARERS, environments.declare),
        }

    @property
    def manuscript(self) -> Manuscript:
        return self.outline.manuscript

    def scan(self, path: Path, where: str) -> None:
        with self._files.reading(path, where) as source:
            stream = Stream(tokenize(source, str(path), self._verbatim), self._allowance)
            for token in stream:
                if token.kind == "command":
                    self._may_be_argument = False
                    self._command(token, stream)
                elif token.kind == "leave":
                    self.outline.leave("")
                else:
                    self._write(token)

    def _write(self, token: Token) -> None:
        if token.is_mark("{"):
            self._conditionals.braces += 1
            self._defining.start_group(may_be_argument=self._may_be_argument)
        self.outline.write(token)
        if token.is_mark("}"):
            self._conditionals.braces -= 1
            self._defining.end_group()
        if not token.text.isspace() or token.text.count("\n") > 1:
            self._may_be_argument = token.kind == "command" or token.text in ("}", "]")

    def _command(self, call: Token, stream: Stream) -> None:
        name, own = call.text, meaning(call, self.manuscript.macros)
        if action := self._actions.get(name):
            action(call, stream)
        elif own and self._defining.has_structure(call, self._actions):
            expand(own, call, stream)
        elif not own and (standard := meaning(call, REVISIONS, TESTS)):
            expand(standard, call, stream)
        elif name in pointers.STANDARD or (not own and pointers.is_pointer(name) and _has_argument(stream)):
            (self._reference if pointers.REFERENCE.fullmatch(name) else self._cite)(call, stream)
        elif not own and name in (r"\proof", r"\endproof"):
            end = call._replace(text=r"\begin" if name == r"\proof" else r"\end")
            stream.push([end, *braced([Token("text", "proof")])])
        elif not self._conditionals.handle(call, stream):
            self._write(call)
        self._may_be_argument |= name in NAMED_TESTS

    def _new_environment(self, call: Token, stream: Stream) -> None:
        """One that opens a comment hides its content."""
        stream.take("*")
        name = stream.argument()
        stream.push(braced(name))
        self._defining.actions[call.text](call, stream)
        commands = self.manuscript.macros.get(f"begin {name_of(name)}", Macro()).commands
        hides = {r"\comment", r"\iffalse", r"\verbatim"}.intersection(commands) and r"\fi" not in commands
        if hides and self._conditionals.certain:
            self._verbatim.add(name_of(name))
        elif name_of(name) not in _VERBATIM:
            self._verbatim.discard(name_of(name))

    def _deletion(self, call: Token, stream: Stream) -> None:
        if not any(token.text == r"\DIFdelend" for token in stream):
            raise UnreadableManuscript(f"{call.where}: this {call.text} lacks its \\DIFdelend. Add it.")

    def _name(self, tokens: list[Token]) -> str:
        """A label or an environment's name, which may be put together by macros."""
        return name_of(expanded(Stream(tokens, self._allowance), self.manuscript.macros))

    def _names(self, stream: Stream) -> list[str]:
        return [name.strip() for name in self._name(stream.argument()).split(",") if name.strip()]

    def _begin(self, call: Token, stream: Stream) -> None:
        name = self._name(stream.argument())
        if name == "document":
            self._in_preamble = False
        elif (whole := self.manuscript.macros.get(WHOLE_BODY + name)) and whole not in call.inside:
            arguments = [*arguments_of(whole, call, stream), content_of(name, call, stream)]
            stream.push(substituted(whole, call, arguments, self._allowance))
        elif wrapper := self._wrapper(name, call):
            expand(wrapper, call, stream)
        else:
            self._enter(name, call, stream)

    def _enter(self, name: str, call: Token, stream: Stream) -> None:
        kind, role = name, self._environments.role(name)
        if name.startswith("restatable"):
            title, kind, _ = stream.optional(), stream.name(), stream.argument()
            role = self._environments.role(kind) or "claim"
        elif name == "theoremEnd":
            _, kind, title = stream.optional(), stream.name(), stream.optional()
            role = self._environments.role(kind) or "claim"
        else:
            title = self._title_of(name, role == "proof", call, stream) if role else None
        if role == "claim" or role == "hypothesis":
            theorem = Theorem(kind, call.where, self._environments.status(kind), self.manuscript.macros)
            theorem.may_restate = PLAIN in self.manuscript.macros.get(f"begin {name}", Macro()).parameters
            if is_restating(heading := self._environments.headings.get(kind, ""), is_title=False):
                theorem.may_restate, title = True, [*tokenize(f"{heading} ", call.file), *(title or [])]
            theorem.may_restate |= is_restating(name_of(title or []), is_title=True)
            self.outline.enter_theorem(name, call, theorem)
        elif role == "proof":
            self.outline.enter_proof(name, call)
        else:
            self.manuscript.passed_over[name] += role == "other"
            self.outline.enter_other(name, call, is_definition=role == "other")
            stream.push([*title, Token("text", " ")] if title else [])
            return
        self.outline.manuscript.record(call._replace(kind="begin", text=name))
        if title:
            self._heading(title, call, stream)

    def _title_of(self, name: str, is_proof: bool, call: Token, stream: Stream) -> list[Token] | None:
        own = self.manuscript.macros.get(f"begin {name}")
        if own and own.parameters and own not in call.inside:
            return title_of_own(own, call, stream, is_proof=is_proof)
        if not is_proof:
            return title_of_theorem(name, self._environments.label_prefixes.get(name), call, stream)
        title = stream.optional()
        return stream.argument() if title is None and stream.at("{") else title

    def _end(self, call: Token, stream: Stream) -> None:
        name = self._name(stream.argument())
        if name == "document":
            self._end_input(call, stream)
        elif wrapper := self._wrapper(name, call):
            closing = self.manuscript.macros.get(f"end {name}", Macro())
            expand(closing, call._replace(inside=call.inside | {wrapper}), stream)
        else:
            if self.outline.scope.is_statement:
                self.outline.manuscript.record(call._replace(kind="end", text=name))
            else:
                self.outline.write(call._replace(kind="end", text=name))
            self.outline.leave(name)

    def _wrapper(self, name: str, call: Token) -> Macro | None:
        """The opening code of the author's own environment, if that is what tells its meaning."""
        macro = self.manuscript.macros.get(f"begin {name}")
        if macro is None or macro in call.inside:
            return None
        role = self._environments.role
        opened = re.findall(r"\\begin\s*\{([^{}]*)\}", source_of(macro.body))
        if any(role(inner) or inner.startswith("restatable") for inner in opened):
            return macro
        if role(name) is None:
            self._environments.declare_by_code(name, macro)
        if role(name) or name.removesuffix("*") in _STANDARD:
            return None
        return macro if opened or self.outline.scope.theorem else None

    def _lean(self, call: Token, stream: Stream) -> None:
        names = [name.replace("\\_", "_") for name in stream.names()]
        if theorem := self.outline.scope.theorem:
            theorem.lean += names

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
        if label := self._name(stream.argument()):
            self.outline.label(label)
            self.outline.manuscript.record(call._replace(kind="label", text=label))

    def _reference(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        stream.optional()
        labels = self._names(stream) + (self._names(stream) if call.text.endswith("range") else [])
        self.outline.refer(labels)
        self.outline.write(call._replace(kind="reference", text=f"[{', '.join(labels)}]"))

    def _link(self, call: Token, stream: Stream) -> None:
        r"""`\hyperref[label]`, and the `\uses` and `\proves` of a blueprint: none prints its label."""
        labels = [self._name(stream.optional() or [])] if call.text == r"\hyperref" else self._names(stream)
        if call.text == r"\proves":
            self.outline.scope.proof.of += labels
        else:
            self.outline.refer(labels)

    def _cite(self, call: Token, stream: Stream) -> None:
        stream.take("*")
        notes = [plain(stream.optional() or [], self.manuscript.macros) for _ in range(2)]
        keys = stream.names()
        self.outline.cite(keys)
        self.outline.write(call._replace(kind="reference", text=f"[{', '.join(filter(None, keys + notes))}]"))

    def _hide(self, call: Token, stream: Stream) -> None:
        name = stream.name()
        if call.text.startswith(r"\include") or not self._conditionals.certain:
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
        tokens = expanded(Stream(stream.argument(), self._allowance), self.manuscript.macros)
        return name_of(token for token in tokens if token.kind != "mark").replace('"', "")

    def _style(self, call: Token, stream: Stream) -> None:
        """Read a class or a package that lies beside the paper, for what it defines."""
        stream.optional()
        self._in_preamble |= call.text == r"\documentclass"
        for name in self._names(stream):
            path = self._files.find(name, ".cls" if call.text == r"\documentclass" else ".sty")
            if path and path not in self._styles:
                self._styles.add(path)
                self._scan_style(path, call)
            if known := LOADED_BY.get(name.rstrip("0123456789")):
                self.manuscript.macros = {**self.manuscript.macros, **known}

    def _scan_style(self, path: Path, call: Token) -> None:
        conditionals, defining = self._conditionals, self._defining
        outer = list(conditionals.open), conditionals.braces, list(defining.groups)
        try:
            with self.outline.aside():
                self.scan(path, call.where)
        except UnreadableManuscript as error:  # style files play tricks that only TeX can follow
            self.manuscript.warnings.append(f"Only a part of {path} was understood: {error}")
        conditionals.open, conditionals.braces, defining.groups = outer

    def _bibliography(self, call: Token, stream: Stream) -> None:
        stream.optional()
        paths = (self._files.find(name, ".bib") for name in stream.names())
        self.manuscript.bibliographies += filter(None, paths)


def _has_argument(stream: Stream) -> bool:
    return stream.at("{") or stream.at("[") or stream.take("*")
