"""Reads a manuscript from start to end, acting on the few commands that give it its structure."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from ledger.manuscript import metacommands
from ledger.manuscript.conditionals import NAMED_TESTS, Conditionals
from ledger.manuscript.definitions import DEFINERS, WHOLE_BODY
from ledger.manuscript.environments import DECLARERS, Environments
from ledger.manuscript.files import STYLE_SUFFIXES, Files, Load, load
from ledger.manuscript.model import Manuscript, Theorem
from ledger.manuscript.outline import Outline, Saved
from ledger.tex.macros import (
    NO_VALUE,
    TESTS,
    Macro,
    arguments_of,
    expand,
    expanded,
    meaning,
    reachable,
    substituted,
)
from ledger.tex.packages import LOADED_BY, REVISIONS
from ledger.tex.plain import plain
from ledger.tex.prose import DISPLAYS, as_environment
from ledger.tex.stream import Budget, Stream
from ledger.tex.tokens import Token, UnreadableManuscript, braced, name_of, source_of, tokenize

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
    *("CCSXML", "luacode", "luacode*", "pycode", "asydef"),
)
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_REFERENCE = re.compile(r"\\(?!href|hyperref|[a-z]*pref$)[A-Za-z]*ref(range|s)?|\\refeq")
_CITATION = re.compile(r"\\(?!nocite|set|ex|re)[A-Za-z]*[cC]ite(?!style|color|text|indextrue|nam|d)[A-Za-z]*")
_KEYED_TITLE = re.compile(
    r"(?:^|,)\s*(name|note|title|label|restate|store)\s*=\s*(\{.*?\}(?=\s*(?:,|$))|[^,]*)"
)
# A macro that holds one of these has to be expanded where it stands.
_EAGER = frozenset((r"\iffalse", r"\fi", r"\]", r"\)", *NAMED_TESTS, *TESTS, *REVISIONS))
_LATEX_POINTERS = ("ref", "eqref", "cref", "Cref", "autoref", "nameref", "cite", "citep", "citet")
_STANDARD_ENVIRONMENTS = (
    *DISPLAYS,
    "abstract",
    "table",
    "figure",
    "tabular",
    "enumerate",
    "itemize",
    "cases",
)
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
        self.manuscript = Manuscript(path)
        self.outline = Outline(self.manuscript)
        self._environments, self._files = environments, files
        self._conditionals = Conditionals(lambda: self.manuscript.macros)
        self._budget = Budget()
        self._verbatim = set(_VERBATIM)
        self._styles: set[Path] = set()
        self._in_preamble = False
        self._groups: list[Saved | None] = []  # None for braces that may hold an argument
        self._may_be_argument = self._is_global = False
        self._eager: tuple[object, dict[str, bool]] = None, {}  # what `_has_structure` found for these macros
        self._actions: dict[str, Callable[[Token, Stream], None]] = {
            r"\begin": self._begin,
            r"\end": self._end,
            r"\label": self._label,
            r"\title": self._title,
            r"\icmltitle": self._title,
            r"\IfFileExists": self._if_file_exists,
            r"\endinput": self._end_input,
            r"\lean": self._lean,
            r"\DIFdelbegin": self._deletion,
            r"\global": self._global,
            r"\begingroup": lambda call, stream: self._groups.append(self.outline.save()),
            r"\endgroup": lambda call, stream: self._end_group(),
            r"\csname": lambda call, stream: metacommands.csname(call, stream, self.manuscript.macros),
            r"\expandafter": self._expand_after,
            **dict.fromkeys(metacommands.LOOPS, self._loop),
            **dict.fromkeys((r"\uses", r"\proves", r"\hyperref"), self._link),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\InputIfFileExists"), self._input),
            **dict.fromkeys((r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom"), self._import),
            **dict.fromkeys((r"\documentclass", r"\usepackage", r"\RequirePackage"), self._style),
            **dict.fromkeys((r"\bibliography", r"\addbibresource"), self._bibliography),
            **dict.fromkeys((r"\excludecomment", r"\includecomment", r"\lstnewenvironment"), self._hide),
            **dict.fromkeys(
                (r"\excludeversion", r"\includeversion", r"\DefineVerbatimEnvironment"), self._hide
            ),
            **dict.fromkeys(_SECTIONS, self._section),
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(DECLARERS, environments.declare),
        }

    def scan(self, path: Path, where: str) -> None:
        with self._files.reading(path, where) as source:
            stream = Stream(tokenize(source, str(path), self._verbatim), self._budget)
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
            self._groups.append(None if self._may_be_argument else self.outline.save())
        self.outline.write(token)
        if token.is_mark("}"):
            self._conditionals.braces -= 1
            self._end_group()
        if not token.text.isspace() or token.text.count("\n") > 1:
            self._may_be_argument = token.kind == "command" or token.text in ("}", "]")

    def _end_group(self) -> None:
        if self._groups and (saved := self._groups.pop()):
            self.outline.restore(saved)

    def _command(self, call: Token, stream: Stream) -> None:
        name, own = call.text, meaning(call, self.manuscript.macros)
        if action := self._actions.get(name):
            action(call, stream)
        elif own and self._has_structure(call):
            expand(own, call, stream)
        elif not own and (standard := meaning(call, REVISIONS, TESTS)):
            expand(standard, call, stream)
        elif (
            (pointer := self._pointer(name))
            and (stream.at("{") or stream.at("[") or stream.take("*"))
            and (not own or name[1:] in _LATEX_POINTERS)
        ):
            pointer(call, stream)
        elif not own and name in (r"\proof", r"\endproof"):
            opens = name == r"\proof"
            stream.push(
                [call._replace(text=r"\begin" if opens else r"\end"), *braced([Token("text", "proof")])]
            )
        elif not self._conditionals.handle(call, stream):
            self._write(call)
        self._may_be_argument |= name in NAMED_TESTS

    def _pointer(self, name: str) -> Callable[[Token, Stream], None] | None:
        """What to do with a reference or a citation, of whichever package."""
        return (
            self._reference
            if _REFERENCE.fullmatch(name)
            else self._cite
            if _CITATION.fullmatch(name)
            else None
        )

    def _has_structure(self, call: Token) -> bool:
        """Whether a macro must be expanded now. The others stay, for the ledger to keep as macros."""
        macros, at_start = self.manuscript.macros, self.outline.macros_at_start
        if at_start is not macros and any(
            at_start.get(name) is not macro for name, macro in reachable(call.text, macros).items()
        ):
            return True
        if self._eager[0] is not macros:
            self._eager = macros, {}
        known = self._eager[1]
        if call.text not in known:
            used = reachable(call.text, macros).values()
            self._budget.spend(sum(len(macro.body) for macro in used) // 16, call)
            commands = {name for macro in used for name in macro.commands}
            known[call.text] = any(macro.drops_an_argument for macro in used) or any(
                name in self._actions
                or name in _EAGER
                or self._pointer(name)
                or "toggle" in name
                or "bool" in name
                for name in commands
            )
            if (
                call.text[1:] in _LATEX_POINTERS
            ):  # a blueprint's stand-in for one may print nothing but its label
                known[call.text] = any(map(self._pointer, commands))
        return known[call.text]

    def _global(self, call: Token, stream: Stream) -> None:
        following = stream.peek()
        self._is_global = following is not None and following.text in (*DEFINERS, r"\long", r"\expandafter")

    def _define(self, call: Token, stream: Stream) -> None:
        is_global, self._is_global = self._is_global or call.text in (r"\gdef", r"\xdef", r"\csgdef"), False
        for name, macro in DEFINERS[call.text](stream, call):
            macros = self.manuscript.macros
            self._budget.spend(len(macros) // 64, call)
            # latexdiff's own definitions print what was deleted.
            if (call.text.lower().startswith(r"\provide") and name in macros) or name.startswith(r"\DIF"):
                continue
            if macro and macro.is_copy:
                macro = macros.get(name_of(macro.body), macro)
            elif macro and call.text in (r"\edef", r"\xdef"):
                macro = replace(macro, body=metacommands.expanded_now(macro.body, macros, self._budget))
            self._conditionals.note_definition(name, macro.body if macro else ())
            if macro and call.file.endswith(STYLE_SUFFIXES) and _is_internal(name, macro):
                macro = None
            self.outline.define(name, macro, is_global=is_global)
            if macro and name.startswith("begin "):
                self._hide_if_comment(name.removeprefix("begin "), macro)

    def _hide_if_comment(self, name: str, opening: Macro) -> None:
        hides = {r"\comment", r"\iffalse", r"\verbatim"}.intersection(opening.commands)
        if hides and r"\fi" not in opening.commands and self._conditionals.certain:
            self._verbatim.add(name)
        elif name not in _VERBATIM or name == "comment":
            self._verbatim.discard(name)

    def _expand_after(self, call: Token, stream: Stream) -> None:
        # A loop ends in \expandafter\itself\fi. It may go on only while its test can be decided.
        may_loop = bool(self._conditionals.open) and not self._conditionals.undecided
        metacommands.expand_after(stream, self.manuscript.macros, may_loop=may_loop)

    def _loop(self, call: Token, stream: Stream) -> None:
        metacommands.LOOPS[call.text](call, stream, self.manuscript.macros)

    def _deletion(self, call: Token, stream: Stream) -> None:
        if not any(token.text == r"\DIFdelend" for token in stream):
            raise UnreadableManuscript(f"{call.where}: this {call.text} lacks its \\DIFdelend. Add it.")

    def _name(self, tokens: list[Token]) -> str:
        """A label or an environment's name, which may be put together by macros."""
        return name_of(expanded(Stream(tokens, self._budget), self.manuscript.macros))

    def _names(self, stream: Stream) -> list[str]:
        return [name.strip() for name in self._name(stream.argument()).split(",") if name.strip()]

    def _begin(self, call: Token, stream: Stream) -> None:
        name = self._name(stream.argument())
        if name == "document":
            self._in_preamble = False
        elif (whole := self.manuscript.macros.get(WHOLE_BODY + name)) and whole not in call.inside:
            arguments = [*arguments_of(whole, call, stream), _content_of(name, call, stream)]
            stream.push(substituted(whole, call, arguments, self._budget))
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
        r"""What follows `\begin{name}`, with a `\label` for any label that is given there."""
        own = self.manuscript.macros.get(f"begin {name}")
        if own and own.parameters and own not in call.inside:
            arguments = arguments_of(own, call, stream)
            opening = substituted(own, call, arguments, self._budget)
            printed = [
                token for argument in arguments if argument != [NO_VALUE] for token in braced(argument)
            ]
            if is_proof:
                return [*printed, *_calls(opening, self._pointer, self._budget)]
            labels = _calls(opening, r"\label".__eq__, self._budget)
            return [
                *labels,
                *(
                    token
                    for argument in arguments
                    if argument != [NO_VALUE] and not (labels and name_of(argument) in name_of(labels))
                    for token in argument
                ),
            ]
        title = stream.optional()
        if is_proof:
            return stream.argument() if title is None and stream.at("{") else title
        if (prefix := self._environments.label_prefixes.get(name)) is not None:
            title, label = stream.argument(), stream.name()
            return [*title, *(_label_call(f"{prefix}:{label}" if prefix else label) if label else [])]
        if name.endswith("E"):  # proof-at-the-end has options after the title
            stream.optional()
        if title and _KEYED_TITLE.match(typed := name_of(title)):
            keys = {key: value.strip() for key, value in _KEYED_TITLE.findall(typed)}
            printed = list(tokenize(keys.get("name") or keys.get("note") or keys.get("title", ""), call.file))
            return [*printed, *(_label_call(keys["label"].strip("{}")) if "label" in keys else [])]
        return title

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
        is_standard = name.removesuffix("*") in _STANDARD_ENVIRONMENTS
        return (
            macro
            if role(name) is None and not is_standard and (opened or self.outline.scope.theorem)
            else None
        )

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
        tokens = expanded(Stream(stream.argument(), self._budget), self.manuscript.macros)
        return name_of(token for token in tokens if token.kind != "mark").replace('"', "")

    def _style(self, call: Token, stream: Stream) -> None:
        """Read a class or a package that lies beside the paper, for what it defines."""
        stream.optional()
        self._in_preamble |= call.text == r"\documentclass"
        for name in self._names(stream):
            known = LOADED_BY.get(name.rstrip("0123456789"), {})
            path = self._files.find(name, ".cls" if call.text == r"\documentclass" else ".sty")
            if path and path not in self._styles:
                self._styles.add(path)
                conditionals = self._conditionals
                outer = list(conditionals.open), conditionals.braces
                outline, self.outline = self.outline, Outline(Manuscript(path, macros=self.manuscript.macros))
                manuscript, self.manuscript = self.manuscript, self.outline.manuscript
                groups, self._groups = self._groups, []
                try:
                    self.scan(path, call.where)
                except UnreadableManuscript as error:  # style files play tricks that only TeX can follow
                    manuscript.warnings.append(f"Only a part of {path} was understood: {error}")
                (conditionals.open, conditionals.braces), self.outline = outer, outline
                manuscript.macros, manuscript.warnings = (
                    self.manuscript.macros,
                    manuscript.warnings + self.manuscript.warnings,
                )
                self.manuscript, self._groups = manuscript, groups
            self.manuscript.macros = {**self.manuscript.macros, **known}

    def _bibliography(self, call: Token, stream: Stream) -> None:
        stream.optional()
        paths = (self._files.find(name, ".bib") for name in stream.names())
        self.manuscript.bibliographies += filter(None, paths)


def _is_internal(name: str, macro: Macro) -> bool:
    """Whether a style file's macro is built on LaTeX's internals, which are not followed."""
    return "@" in name or any("@" in command and command not in TESTS for command in macro.commands)


def _label_call(label: str) -> list[Token]:
    return [Token("command", r"\label"), *braced([Token("text", label)])]


def _calls(tokens: list[Token], wanted: Callable[[str], object], budget: Budget) -> list[Token]:
    """The commands among `tokens` that are `wanted`, each with its argument."""
    stream = Stream(tokens, budget)
    return [part for token in stream if wanted(token.text) for part in (token, *braced(stream.argument()))]


def _content_of(name: str, opening: Token, stream: Stream) -> list[Token]:
    r"""The tokens up to `\end{name}`, which is dropped."""
    content: list[Token] = []
    depth = 0
    for token in stream:
        found = as_environment(token, stream)
        depth += (found[:2] == ("begin", name)) - (found[:2] == ("end", name))
        if depth < 0:
            return content
        content += [token] if found is token else [token, *braced([Token("text", found.text)])]
    raise UnreadableManuscript(f"{opening.where}: \\begin{{{name}}} is never closed. Add \\end{{{name}}}.")
