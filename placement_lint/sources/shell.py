"""The simple commands in a text, with the variables that it plainly sets filled in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.model.tree import Span
from placement_lint.sources.documents import place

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
_FOLDER_KEYS = ("working-directory:", "workingDirectory:", "working_directory:", "dir:")
_LONGEST = 4000


class Command(NamedTuple):
    """`folder` is where the text has moved to, from wherever it was started."""

    words: list[Field]
    folder: str


def commands(path: str, text: str) -> Iterator[Command]:
    """In the order written. A branch or a loop is read as if it ran once."""
    variables: dict[str, str] = {}
    folder, number, read = ".", 1, 0
    for line in _LINE.finditer(text):
        number, read = number + text.count("\n", read, line.start()), line.start()
        if len(line[0]) > _LONGEST:
            continue
        assignment = _ASSIGNMENT.match(line[0])
        if assignment and (value := _TOKEN.match(line[0], assignment.end())):
            indent, name = assignment.groups()
            is_one_word = line[0][value.end() :].lstrip()[:1] in ("", "#", ";")
            meaning = _expanded(value[0], variables) if is_one_word else UNKNOWN
            is_in_a_branch = indent and variables.get(name, meaning) != meaning
            variables[name] = UNKNOWN if is_in_a_branch else meaning
        # make starts a new shell for each line.
        outer = folder if line[0].startswith(("\t", "(")) and "&&" in line[0] else None
        for tokens in _split(line[0]):
            words = [_word(path, number, token, variables) for token in tokens]
            while words and _LEAD.fullmatch(words[0].raw):
                del words[0]
            match [word.raw.lstrip("@") for word in words]:
                case ["popd", *_] | ["cd", "-"]:
                    folder = "."
                case ["cd" | "pushd", target]:
                    folder = join(folder, target)
                case [key, target] if key in _FOLDER_KEYS:
                    folder = target
                case [_, *_]:
                    yield Command(words, folder)
        folder = outer or folder


def _split(line: str) -> list[list[re.Match[str]]]:
    found: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(line):
        if token[2]:
            found.append([])
        elif not token[1]:
            found[-1].append(token)
    return found


def _word(path: str, first_line: int, token: re.Match[str], variables: dict[str, str]) -> Field:
    def position(offset: int) -> tuple[int, int]:
        before = token.string[:offset]
        return first_line + before.count("\n"), offset - before.rfind("\n")

    span = Span(path, *position(token.start()), *position(token.end()))
    return place(span, _expanded(token[0], variables))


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
