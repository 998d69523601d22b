"""A file's text to its documents, with what had to be passed over."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import Skipped, Unreadable
from placement_lint.model.tree import Mapping, Opaque, Scalar, Span
from placement_lint.sources import limits, relevance
from placement_lint.sources.parser import LimitError, ParseError, Parser, Tree, is_plainly_valid
from placement_lint.sources.relevance import Vocabulary

EVERYTHING = Vocabulary(everything=True)
TEMPLATE = "template"

_Part = tuple[int, str]
"""A document's first line, and its text."""

_SEPARATOR = re.compile(r"\n(?=---(?:\s|$))")
_JSON_SEPARATOR = re.compile(r"\}[ \t\r]*\n\s*(?<=\n)(?=\{)")
_ONLY_PREAMBLE = re.compile(r"(?:\s*+(?:[#%].*+|---|\.\.\.))*+\s*+\Z")
# JSON allows both, and libyaml refuses them or counts them as line ends. Each stand-in is as long.
_SURROGATE = re.compile(r"(?<=\\u)[dD][89a-fA-F][0-9a-fA-F]{2}")
_LINE_END_IN_YAML_ONLY = re.compile("[\x85\u2028\u2029]")


@dataclass(slots=True)
class Contents:
    documents: list[Document] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    errors: list[ParseError] = field(default_factory=list)
    """Every failure to parse, whatever was made of it."""
    passed_over: list[_Part] = field(default_factory=list)
    """Valid documents that bear on nothing, and so got no tree."""

    def every_document(self, path: str) -> list[Document]:
        """`documents`, with trees for those that were passed over."""
        if not self.passed_over:
            return self.documents
        rest = (d for tree in _parse(self.passed_over, Parser(path), self) for d in _unpack(tree))
        return sorted((*self.documents, *rest), key=lambda document: document.root.span)


def place(span: Span, text: str = "") -> Field:
    """A field for pointing at text that is no YAML value: a comment, a template line, a break."""
    return Document(Scalar(span, text, text)).top


def read_documents(text: str, path: str, vocabulary: Vocabulary = EVERYTHING) -> Contents:
    """Like kubectl, split at `---` first, so that one broken document hides no other."""
    contents = Contents()
    reasons = ["encrypted"] if relevance.is_encrypted(text) else []
    parts = [(line, part) for line, part in _split(text) if not relevance.is_definition(part)]
    wanted = [vocabulary.worth_parsing(part) for _, part in parts]
    if any(wanted):
        needed: list[_Part] = []
        for part, is_wanted in zip(parts, wanted, strict=True):
            (needed if is_wanted or not is_plainly_valid(part[1]) else contents.passed_over).append(
                part
            )
        trees = _parse(needed, Parser(path), contents)
        is_template = any(tree.templated for tree in trees) and relevance.has_directive(text)
        if contents.errors and _broken_by_template(text, contents.errors):
            # A directive may span documents, or choose between them, so none can be trusted.
            trees, is_template, contents.passed_over = [], True, []
        elif contents.errors and any(vocabulary.names_placement(part) for _, part in parts):
            contents.unreadable = [_unreadable(error) for error in contents.errors]
        if is_template:
            reasons.append(TEMPLATE + (": only its literal values were checked" if trees else ""))
        reasons += [f"custom tag {tree.custom_tag}" for tree in trees if tree.custom_tag][:1]
        contents.documents = [document for tree in trees for document in _unpack(tree)]
    contents.skipped = [Skipped(path, reason) for reason in reasons[:1]]
    return contents


def embedded_documents(string: Field) -> list[Document]:
    """The YAML or JSON inside a string, if it is any.

    Lines point into the real file for a `|` block. In other styles they have no line of their own,
    and all point at the string.
    """
    node, depth, host = string.node, 0, string.document.host
    while host is not None:
        depth, host = depth + 1, host.document.host
    if not isinstance(node, Scalar) or depth >= limits.EMBEDDING:
        return []
    span, outer = node.span, string.document
    pinned = outer.host is not None and outer.root.span == span
    in_place = node.style == "|" and not pinned
    parser = Parser(span.path, node.indent) if in_place else Parser(span.path, pinned=span)
    parts = [(span.line + line, part) for line, part in _split(node.text)]
    contents = Contents()
    trees = _parse([p for p in parts if not relevance.is_definition(p[1])], parser, contents)
    if contents.errors and relevance.has_directive(node.text):
        return []
    return [
        Document(tree.root, tuple(tree.duplicates), string, quotable=outer.quotable)
        for tree in trees
        if not isinstance(tree.root, Scalar | Opaque)
    ]


def _split(text: str) -> Iterator[_Part]:
    """JSON objects may follow each other with no `---`."""
    separator = (
        _JSON_SEPARATOR
        if text[:100].lstrip().startswith("{") and "\n---" not in text
        else _SEPARATOR
    )
    start, line = 0, 1
    for match in separator.finditer(text):
        part = text[start : match.end()]
        yield line, part
        start, line = match.end(), line + part.count("\n")
    yield line, text[start:]


def _parse(parts: list[_Part], parser: Parser, contents: Contents) -> list[Tree]:
    trees = []
    for line, part in parts:
        if _ONLY_PREAMBLE.match(part):
            continue
        if "\\u" in part:
            part = _SURROGATE.sub("fffd", part)
        if not part.isascii():
            # Files joined with `cat` keep a byte order mark at the start of each.
            part = _LINE_END_IN_YAML_ONLY.sub(" ", part).replace("\n\ufeff", "\n")
        try:
            trees += parser.parse(part, line)
        except LimitError as error:
            contents.errors.append(error)
            return []
        except ParseError as error:
            contents.errors.append(error)
    return trees


def _broken_by_template(text: str, errors: list[ParseError]) -> bool:
    if not relevance.has_mark(text) or any(isinstance(error, LimitError) for error in errors):
        return False
    lines = text.split("\n")
    suspects = {number for error in errors for number in (error.since, error.span.line)}
    return relevance.has_directive(text) or any(
        relevance.has_mark(line) for number in suspects for line in lines[number - 1 : number]
    )


def _unreadable(error: ParseError) -> Unreadable:
    at = place(error.span, error.problem)
    if isinstance(error, LimitError):
        return Unreadable(at, error.problem, "Simplify the file, or exclude it in the config.")
    began = f" that starts at line {error.since}" if error.since != error.span.line else ""
    reason = f"it is not valid YAML or JSON ({error.problem}{began})"
    return Unreadable(at, reason, "Correct the syntax here or just above; kubectl refuses it too.")


def _unpack(tree: Tree) -> Iterator[Document]:
    """The document, or the items of the `List` that it is."""
    pending = [Document(tree.root, tuple(tree.duplicates))]
    while pending:
        document = pending.pop()
        items = document.top["items"]
        if not (document.kind.endswith("List") and items.is_list):
            yield document
            continue
        for item in reversed(items.items()):
            if isinstance(root := item.node, Mapping):
                _name_kind(root, document)
                root.shared |= document.root.shared or bool(items.node and items.node.shared)
                inside = (d for d in document.duplicates if root.span.covers(d.lost_key))
                pending.append(Document(root, tuple(inside)))


def _name_kind(item: Mapping, typed_list: Document) -> None:
    """The API server leaves the kind out of the items of a `NodeList` or `PodList`."""
    if "kind" not in item.entries and (kind := typed_list.kind.removesuffix("List")):
        span = typed_list.top["kind"].span
        for key, text in (("kind", kind), ("apiVersion", typed_list.top["apiVersion"].raw)):
            item.entries[key] = (span, Scalar(span, text, text))
