"""What a file's text shows before it is parsed. Most files need no more than this."""

import re
from collections.abc import Iterable
from functools import cached_property

from placement_lint.sources import limits

DEFINITION = "CustomResourceDefinition"

_KIND = re.compile(
    r"""kind["']?\s*+:\s*+(?:#.{0,400}+\s*+){0,20}+(?:[&!]\S{1,200}+\s++){0,2}+["']?(\*|[|>]|\w+)"""
)
_ESCAPED_LETTER = re.compile(
    r"\\(?:(?:x|u00|U000000)[4-7][0-9a-fA-F]|(?<=[a-zA-Z]\\)\r?\n *[a-zA-Z])"
)
_CUSTOM_TAG = re.compile(r"!(?<![^\s\[,{]!)[A-Za-z<!]")
_KIND_LINE = re.compile(r"""\nkind: *["']?(\w*)""")
_JSON_DEFINITION = re.compile(
    r'\s*\{\s*("apiVersion": *"[^"]*",\s*)?"kind": *"CustomResourceDefinition"'
)
_ADJACENT_OBJECTS = re.compile(r"\}\s*+\{")
_ALIAS = re.compile(r"\*(?<=[\s\[,]\*)[\w-]")
_OPEN_BRACKETS = re.compile(r"[\[{](?:[^\[\]{}]*+[\[{]){50}")
_MARK = re.compile(r"\{(?:[{%#]|(?<=[%$]\{))")
# A template mark where YAML wants structure: opening a line, a list item or an unquoted value.
_BEFORE_DIRECTIVE = re.compile(r"[ \t-]*+(?:[^\s#\"'][^\n#\"']{0,200}: +)?")
_TERRAFORM_LINE = re.compile(r"[ \t]*+\$\{[^\n:]*+$", re.M)
_PLACEHOLDER = re.compile(r"[ \t]*+(?:- +)?[A-Z][A-Z0-9]*+(?:_[A-Z0-9-]++)++(?:\|.*)?\s*")
_BLOCK_START = re.compile(r": +[|>][-+\d]*\s*$")
_QUOTED_VALUE = re.compile(r"""(?<=[:-] )("[^"]*"|'[^']*')\s*$""")
_KEY_END = r"""["']?(?:[]:,]|\s*$)"""
_LONGEST_LEAD = 400


class Vocabulary:
    """The words by which text shows that it may bear on placement.

    `words` match anywhere, in any letter case. `kinds` name workloads and node declarations, and
    `supporting` kinds and words are needed to judge those. So are the `values_keys` of a text that
    is no object. With `everything`, all text bears on it.
    Without `shortcuts`, the rest is parsed too, which must change no result.
    """

    def __init__(
        self,
        words: Iterable[str] = (),
        kinds: Iterable[str] = (),
        supporting: Iterable[str] = (),
        supporting_words: Iterable[str] = (),
        everything: bool = False,
        shortcuts: bool = True,
        values_keys: Iterable[str] = (),
    ) -> None:
        self._values_keys = tuple(values_keys)
        self._words = tuple(word.lower() for word in words)
        self._kinds = frozenset(kinds)
        self._supporting = frozenset(supporting)
        self._supporting_words = tuple(supporting_words)
        self._everything = everything
        self.shortcuts = shortcuts

    @property
    def terms(self) -> dict[str, object]:
        """The arguments that make another like it."""
        return {
            "words": self._words,
            "kinds": sorted(self._kinds),
            "supporting": sorted(self._supporting),
            "supporting_words": self._supporting_words,
            "everything": self._everything,
            "shortcuts": self.shortcuts,
            "values_keys": self._values_keys,
        }

    @cached_property
    def _wanted(self) -> frozenset[str]:
        return self._kinds | self._supporting | {"*", "|", ">"}  # These could be any kind.

    def has_word(self, text: str) -> bool:
        lower = text.lower()
        return any(map(lower.__contains__, self._words))

    def names_placement(self, text: str) -> bool:
        """Whether the text names a workload kind, a node declaration or a placement field."""
        return not self._kinds.isdisjoint(_KIND.findall(text)) or self.has_word(text)

    def names_support(self, text: str) -> bool:
        """Whether it names the kind of an object that is needed to judge placement."""
        return not self._supporting.isdisjoint(_KIND.findall(text))

    def names_anything(self, text: str) -> bool:
        """Whether it names placement, or an object that is needed to judge that."""
        return (
            self._everything
            or not self._wanted.isdisjoint(_KIND.findall(text))
            or self.has_word(text)
            or any(map(text.__contains__, self._supporting_words))
        )

    def worth_parsing(self, text: str) -> bool:
        """False only if parsing the text could change no result."""
        return (
            self.names_anything(text)
            or has_directive(text)
            or (not text.startswith("apiVersion") and self._sets_values(text))
            or ("!" in text and bool(_CUSTOM_TAG.search(text)))
            or ("\\" in text and bool(_ESCAPED_LETTER.search(text)))
            or _may_be_a_bomb(text)
        )

    def _sets_values(self, text: str) -> bool:
        keys = () if "\napiVersion" in text else self._values_keys
        return any(key in text and re.search(key + _KEY_END, text, re.M) for key in keys)


def _may_be_a_bomb(text: str) -> bool:
    """Whether it has the many aliases, or the run of openings, that pass a limit."""
    if len(text) > limits.DEPTH and "- " * 50 in text:
        return True
    if "&" in text and len(_ALIAS.findall(text)) > 15:
        return True
    many = len(text) > limits.DEPTH and text.count("[") + text.count("{") > limits.DEPTH
    return many and bool(_OPEN_BRACKETS.search(text))


def is_definition(document: str) -> bool:
    """Whether it is surely a CustomResourceDefinition, which describes fields and sets none.

    Where a `---` was forgotten after one, the last `kind` wins.
    """
    if DEFINITION not in document:
        return False
    if _JSON_DEFINITION.match(document):
        return not _ADJACENT_OBJECTS.search(document)
    lines = "\n" + document
    return _KIND_LINE.findall(lines) == [DEFINITION] and "\napiVersion:" in lines


def is_encrypted(text: str) -> bool:
    """Whether Ansible Vault or SOPS wrote it."""
    return text.startswith("$ANSIBLE_VAULT;") or "ENC[AES256_GCM," in text


def has_mark(text: str) -> bool:
    """Whether a Go, Jinja or Terraform template mark occurs at all."""
    return bool(_MARK.search(text))


def is_placeholder(line: str) -> bool:
    """Whether the line is a word such as `EXTRA_LABELS`, which a script is to replace."""
    return bool(_PLACEHOLDER.fullmatch(line))


def without_strings(text: str) -> str:
    """The text with block scalars and quoted values blanked, and every line in its place."""
    lines, block = [], None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if block is not None and (indent > block or not line.strip()):
            lines.append("")
            continue
        block = len(line) - len(line.lstrip(" -")) if _BLOCK_START.search(line[-20:]) else None
        lines.append(_QUOTED_VALUE.sub("", line) if len(line) < _LONGEST_LEAD else line)
    return "\n".join(lines)


def has_directive(text: str) -> bool:
    """Whether a template mark stands where it keeps the text from being YAML.

    A mark inside a string, as in an alert's summary or a shell script, makes no file a template.
    """
    for mark in _MARK.finditer(text):
        start = mark.end() - 2
        line = text.rfind("\n", max(start - _LONGEST_LEAD, 0), start) + 1
        if not line and start > _LONGEST_LEAD:
            continue
        if text[start] == "$":
            if _TERRAFORM_LINE.match(text, line):
                return True
        elif _BEFORE_DIRECTIVE.fullmatch(text, line, start):
            return True
    return False
