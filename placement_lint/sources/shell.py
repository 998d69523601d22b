"""The simple commands in a text, with the variables that it plainly sets filled in."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.model.tree import Span
from placement_lint.sources.documents import place, read_documents

UNKNOWN = "${unknown}"
# A flag that opens a line goes on with the command, as it does in a folded string of YAML.
_LINE = re.compile(r"(?:[^\n\\]|\\\r?.|\n(?=[ \t]++(?:--[a-z]|-[fn] )))++", re.S)
_EXPANSION = (
    r"\$?\{\{[^}]*+\}\}|\$\{[^}]*+\}|\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`|\$(?:\w++|[@*])"
)
_PIECE = re.compile(rf"""'[^']*+'|"(?:{_EXPANSION}|[^"\\]|\\.)*+"|{_EXPANSION}|\\[^\r\n]""", re.S)
_TOKEN = re.compile(
    rf"""(#.*)|(\d?>\S*+\s*+[^\s;&|]*+|[;&|()])|(?:{_PIECE.pattern}|[^\s;&|>()\\])++""", re.S
)
_VARIABLE = re.compile(r"\$?[{(]*\s*(?:env\.|\.)?(\w+)(?::?[-=](.*?))?\s*[})]*")
_ASSIGNMENT = re.compile(r"(\s*)(?:(?:export|local|readonly) +)?(\w+) *[:?]?=[ \t]*")
# The script's own folder, or the top of the repository. Both are tried for any path.
_HERE = re.compile(
    r"dirname|BASH_SOURCE|show-toplevel|\b(?:PWD|pwd|CURDIR)\b|(?i:\w+[._]workspace)"
)
_LEAD = re.compile(r"\w+=.*|-|\$|!|(?:cmd|run|script):|do|else|if|microk8s|sudo|then|time", re.S)
_COMMAND_KEYS = ("bash", "cmd", "cmds", "command", "run", "script")
_FOLDER_KEYS = (
    *("working-directory", "defaults.run.working-directory"),
    *("workingDirectory", "working_directory", "dir"),
)
_RECIPES = re.compile(r"(?:Makefile|\.mk|[Jj]ustfile|Taskfile\.ya?ml)$")
"""These start a shell for each line. A `cd` alone on its line shows a recipe that keeps one."""
_LONGEST = 4000


class Command(NamedTuple):
    """`folder` is where the text has moved to, from wherever it was started."""

    words: list[Field]
    folder: str


def commands(path: str, text: str, naming: str = "") -> Iterator[Command]:
    """Those with a word that matches `naming`, in order. A branch or a loop counts once."""
    variables: dict[str, str] = {}
    steps, folders, number, read = _steps(path, text), ["."], 1, 0
    for line in _LINE.finditer(text):
        number, read = number + text.count("\n", read, line.start()), line.start()
        if number in steps:
            folders = [_expanded(steps[number], variables)]
        if len(line[0]) > _LONGEST:
            continue
        parts, before = _split(line[0]), folders.copy()
        assigned = _assign(line[0], variables)
        for index, (separator, tokens) in enumerate(parts):
            texts = [_expanded(token[0], variables) for token in tokens]
            if index or not assigned:
                variables |= dict.fromkeys(_changed_by(texts), UNKNOWN)
            texts = [*dropwhile(_LEAD.fullmatch, texts)]
            _move(folders, [separator])
            is_a_move = _move(folders, [word.lstrip("@") for word in texts])
            if not is_a_move and any(re.search(naming, word) for word in texts):
                spans = (_span(path, number, token) for token in tokens[-len(texts) :])
                yield Command([*map(place, spans, texts)], folders[-1])
        if len(parts) > 1 and _RECIPES.search(path):
            folders = before


def _steps(path: str, text: str) -> dict[int, str]:
    """The lines of a pipeline at which a new shell starts, each with its folder."""
    documents = read_documents(text, path).documents if path.endswith((".yml", ".yaml")) else ()
    steps = {}
    for at in (at for document in documents for at in document.top.walk()):
        if not at.entries().keys().isdisjoint(_COMMAND_KEYS):
            folders = (one.at(key).raw for one in (at, *at.ancestors()) for key in _FOLDER_KEYS)
            steps[min(entry.head.line for entry in at.children())] = next(
                filter(None, folders), "."
            )
    return steps


def _assign(line: str, variables: dict[str, str]) -> bool:
    """Take note of the assignment that opens the line, if one does."""
    assignment = _ASSIGNMENT.match(line)
    if not (assignment and (value := _TOKEN.match(line, assignment.end()))):
        return False
    indent, name = assignment.groups()
    is_one_word = line[value.end() :].lstrip()[:1] in ("", "#", ";")
    meaning = _expanded(value[0], variables) if is_one_word else UNKNOWN
    is_in_a_branch = indent and variables.get(name, meaning) != meaning
    variables[name] = UNKNOWN if is_in_a_branch else meaning
    return True


def _changed_by(words: list[str]) -> list[str]:
    """The variables that a command sets in a way that we do not follow."""
    match words:
        case ["for" | "select", name, *_]:
            return [name]
        case ["read", *names] | ["while", "read", *names]:
            return names
        case [last] | ["do" | "else" | "export" | "then", last] if "=" in last:
            return [last.partition("=")[0].removesuffix("+")]
    return []


def _move(folders: list[str], words: list[str]) -> bool:
    """Follow a command that changes the folder, which is the last. False for any other."""
    match words:
        case ["("]:
            folders.append(folders[-1])
        case ["pushd", target, *_]:
            folders.append(join(folders[-1], target))
        case [")"] | ["popd", *_]:
            folders[:] = folders[:-1] or folders  # The patterns of a `case` open no bracket.
        case ["cd", "-"]:
            folders[-1] = "."
        case ["cd", target]:
            folders[-1] = join(folders[-1], target)
        case _:
            return False
    return True


def _split(line: str) -> list[tuple[str, list[re.Match[str]]]]:
    """The tokens of each command, after the separator that comes before it."""
    found: list[tuple[str, list[re.Match[str]]]] = [("", [])]
    for token in _TOKEN.finditer(line):
        if token[2]:
            found.append((token[2], []))
        elif not token[1]:
            found[-1][1].append(token)
    return found


def _span(path: str, first_line: int, token: re.Match[str]) -> Span:
    def position(offset: int) -> tuple[int, int]:
        before = token.string[:offset]
        return first_line + before.count("\n"), offset - before.rfind("\n")

    return Span(path, *position(token.start()), *position(token.end()))


def _expanded(word: str, variables: dict[str, str]) -> str:
    def value(expansion: re.Match[str]) -> str:
        named = _VARIABLE.fullmatch(expansion[0])
        if named and named[1] in variables:
            return variables[named[1]]
        if named and named[2] is not None:
            return _expanded(named[2], variables)
        if _HERE.search(expansion[0]):
            return "."
        return "helm" if named and named[1] == "HELM" else UNKNOWN

    def piece(match: re.Match[str]) -> str:
        match match[0][0]:
            case "'":
                return match[0][1:-1]
            case '"':
                return re.sub(_EXPANSION, value, match[0][1:-1]).replace('\\"', '"')
            case "\\":
                return match[0][1]
        return value(match)

    # Variables that double each other would fill the memory.
    return text if len(text := _PIECE.sub(piece, word)) <= _LONGEST else UNKNOWN
