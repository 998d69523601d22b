"""A file's text to its documents, with what had to be passed over."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from placement_lint.model.document import Document, Duplicate, Field
from placement_lint.model.gap import Gap, GapKind
from placement_lint.model.inputs import Unreadable
from placement_lint.model.tree import Mapping, Scalar, Span
from placement_lint.sources import limits, relevance
from placement_lint.sources.parser import LimitError, ParseError, Parser, Tree, is_plainly_valid
from placement_lint.sources.relevance import Vocabulary

EVERYTHING = Vocabulary(everything=True)
ENCRYPTED = "encrypted"
TEMPLATE = "template"
_PARTLY_LITERAL = f"{TEMPLATE}: only its literal values were checked"
_GAPS: dict[str, tuple[GapKind, str]] = {
    ENCRYPTED: ("encrypted", "Decrypt it before the check, or list it under `accept-gaps`."),
    TEMPLATE: ("template", "Check its output too: `RENDER | placement-lint check -`."),
    "custom tag": ("unknown-value", "Check its output too: `RENDER | placement-lint check -`."),
    "too large": ("unreadable", "Split the file, or exclude it in the config."),
    "link": ("missing-file", "Restore the file that it leads to, or remove the link."),
}

_Part = tuple[int, str]
"""A document's first line, and its text."""

_MOST_ERRORS = 20
_LITERAL_KIND = re.compile(r"^kind: *[\"']?\w", re.M)
_HELM_CODE = re.compile(
    r"""\.(?:Values|Release|Chart|Files)\b|\b(?:include|template|define) +"[^"]*" *[-.$(}]"""
)
_YAML_NAME = re.compile(r"(?i)\.(?:ya?ml|json)(?:\.\w+)?$|(?:^|/)[^./]*(?:\.\w+)?$")
_SEPARATOR = re.compile(r"\n---(?![^\s#])")
_SEPARATOR_OR_END = re.compile(r"\n(?:---|\.\.\.)(?![^\s#])")
_JSON_SEPARATOR = re.compile(r"\n\{(?:(?<=\}\n\{)|(?<=\}\r\n\{))")
_ONLY_PREAMBLE = re.compile(r"(?:\s*+(?:[#%].*+|---|\.\.\.))*+\s*+\Z")
_LINE_END_IN_YAML_ONLY = re.compile("[\x85\u2028\u2029]")  # No editor counts these.


@dataclass(slots=True)
class Contents:
    documents: list[Document] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    errors: list[ParseError] = field(default_factory=list)
    """The failures to parse, whatever was made of it."""
    literal_parts: list[Document] = field(default_factory=list)
    """What a template shows besides. No program may be given these."""
    passed_over: list[_Part] = field(default_factory=list)
    """Valid documents that bear on nothing, and so got no tree."""

    def every_document(self, path: str) -> list[Document]:
        """`documents`, with trees for those that were passed over."""
        if not self.passed_over:
            return self.documents
        rest = (
            d for tree in parse_parts(self.passed_over, Parser(path), self) for d in _unpack(tree)
        )
        return sorted((*self.documents, *rest), key=lambda document: document.root.span)


def place(span: Span, text: str = "") -> Field:
    """A field for pointing at text that is no YAML value: a comment, a template line, a break."""
    return Document(Scalar(span, text, text)).top


def read_documents(text: str, path: str, vocabulary: Vocabulary = EVERYTHING) -> Contents:
    """Like kubectl, split at `---` first, so that one broken document hides no other."""
    contents = Contents()
    reasons = [ENCRYPTED] if relevance.is_encrypted(text) else []
    if excess := limits.excess(text):
        contents.errors = [LimitError(excess, Span(path, 1, 1, 1, 1))]
        if vocabulary.names_placement(text):
            contents.unreadable = [_unreadable(contents.errors[0])]
        else:
            reasons.append(f"too large: {excess}")
    else:
        reasons += _read(text, path, vocabulary, contents)
    # A chart's template that spells out no kind may print a pod, through a named one.
    may_print = bool(reasons) and _is_of_a_chart(text, path) and not _LITERAL_KIND.search(text)
    if reasons and not (may_print or vocabulary.names_anything(text)):
        reasons = [reason for reason in reasons if not reason.startswith(TEMPLATE)]
    contents.gaps += [file_gap(path, reason) for reason in reasons[:1]]
    return contents


def read_template(text: str, path: str, vocabulary: Vocabulary) -> Contents:
    """The literal parts of a team's own template. A chart's are left to Helm."""
    if not vocabulary.names_placement(text):
        return Contents()
    if not _YAML_NAME.search(path) or _is_of_a_chart(text, path):
        return Contents(gaps=[file_gap(path, TEMPLATE)])
    from placement_lint.sources.templates.variants import literal_parts

    def read(masked: str) -> tuple[list[Document], bool]:
        attempt = Contents()
        parts = [part for part in split_documents(masked) if not relevance.is_definition(part[1])]
        trees = parse_parts(parts, Parser(path), attempt)
        found = (document for tree in trees for document in _unpack(tree))
        return [d for d in found if d.top.is_mapping or d.top.is_list], not attempt.errors

    parts = literal_parts(text, vocabulary, read)
    reasons = [TEMPLATE] if not parts.documents else [] if parts.whole else [_PARTLY_LITERAL]
    return Contents(literal_parts=parts.documents, gaps=[file_gap(path, r) for r in reasons])


def _is_of_a_chart(text: str, path: str) -> bool:
    return "templates/" in path and bool(_HELM_CODE.search(text))


def file_gap(path: str, reason: str) -> Gap:
    """For a file that could not be read whole."""
    kind, remedy = next(gap for start, gap in _GAPS.items() if reason.startswith(start))
    return Gap(kind, path, 1, reason, remedy)


def _read(text: str, path: str, vocabulary: Vocabulary, contents: Contents) -> list[str]:
    """Fill `contents`, and give the reasons for which a part of the text could not be checked."""
    needed: list[_Part] = []
    idle: list[_Part] = []
    unread: list[_Part] = []
    for part in split_documents(text):
        if relevance.is_definition(part[1]):
            unread.append(part)
        else:
            (needed if vocabulary.worth_parsing(part[1]) else idle).append(part)
    trees: list[Tree] = []
    reasons: list[str] = []
    if needed:
        for part in idle:
            is_spared = vocabulary.shortcuts and is_plainly_valid(part[1])
            (contents.passed_over if is_spared else needed).append(part)
        trees, reasons = _judge(text, path, sorted(needed), vocabulary, contents)
    else:
        unread += idle
    if not vocabulary.shortcuts and not (contents.errors and reasons):
        trees += parse_parts(unread, Parser(path), Contents())
        trees.sort(key=lambda tree: tree.root.span)
    contents.documents = [document for tree in trees for document in _unpack(tree)]
    return reasons


def _judge(
    text: str, path: str, parts: list[_Part], vocabulary: Vocabulary, contents: Contents
) -> tuple[list[Tree], list[str]]:
    """Parse the parts, and tell a template from a broken file."""
    trees = parse_parts(parts, Parser(path), contents)
    errors = contents.errors
    if errors and _broken_by_template(text, path, errors):
        # A directive may span documents, so only those without any can be trusted.
        contents.passed_over = []
        literal = [part for part in parts if not relevance.has_mark(part[1])]
        trees = [t for t in parse_parts(literal, Parser(path), Contents()) if Document(t.root).kind]
        lines = {tree.root.span.line for tree in trees}
        others = read_template(text, path, vocabulary).literal_parts
        contents.literal_parts = [d for d in others if d.root.span.line not in lines]
        return trees, [_PARTLY_LITERAL if trees or others else TEMPLATE]
    if errors and not any(vocabulary.names_placement(part) for _, part in parts):
        if vocabulary.names_support(text):
            contents.gaps += [
                _unreadable(e).as_gap for e in errors if not isinstance(e, LimitError)
            ]
        errors = [error for error in errors if isinstance(error, LimitError)]
    contents.unreadable = [_unreadable(error) for error in errors]
    if any(tree.templated for tree in trees) and relevance.has_directive(text):
        return trees, [_PARTLY_LITERAL]
    # Other tools' files have tags too, as CloudFormation's do.
    tagged = [tree for tree in trees if tree.custom_tag]
    if tagged and not vocabulary.names_placement(text):
        tagged = [tree for tree in tagged if Document(tree.root).kind]
    return trees, [f"custom tag {tree.custom_tag}" for tree in tagged]


def split_documents(text: str) -> Iterator[_Part]:
    """Each part but the first starts with its separator. JSON objects need none."""
    separator = _SEPARATOR_OR_END if "\n..." in text else _SEPARATOR
    if text[:100].lstrip().startswith("{") and "\n---" not in text:
        separator = _JSON_SEPARATOR
    start, line = 0, 1
    for match in separator.finditer(text):
        part = text[start : match.start() + 1]
        yield line, part
        start, line = match.start() + 1, line + part.count("\n")
    yield line, text[start:]


def parse_parts(parts: list[_Part], parser: Parser, contents: Contents) -> list[Tree]:
    trees = []
    past_a_limit = False
    for line, part in parts:
        if _ONLY_PREAMBLE.match(part):
            continue
        try:
            trees += parser.parse(_as_libyaml_needs(part), line)
        except ParseError as error:
            is_limit = isinstance(error, LimitError)
            if len(contents.errors) < _MOST_ERRORS and not (is_limit and past_a_limit):
                # A copy, since the traceback holds the C parser and its buffers.
                contents.errors.append(type(error)(error.problem, error.span, error.since))
            past_a_limit |= is_limit
    return trees


def _as_libyaml_needs(part: str) -> str:
    """The same document, with every value in its place."""
    if part.startswith(("---#", "...")):
        part = "   " + part[3:]
    if part.isascii():
        return part
    # Files joined with `cat` keep a byte order mark at the start of each.
    return _LINE_END_IN_YAML_ONLY.sub(" ", part).replace("\n\ufeff", "\n")


def _broken_by_template(text: str, path: str, errors: list[ParseError]) -> bool:
    """Outside a chart, a mark inside a string explains an error only on its own line."""
    if any(isinstance(error, LimitError) for error in errors):
        return False
    lines = text.split("\n")
    near = (lines[max(error.span.line - 2, 0) : error.span.line] for error in errors)
    if all(any(map(relevance.is_placeholder, found)) for found in near):
        return True
    if not relevance.has_mark(text):
        return False
    bare = text if "templates/" in path else relevance.without_strings(text)
    bare_lines = bare.split("\n")
    suspects = (
        (*lines[error.span.line - 1 : error.span.line], *bare_lines[error.since - 1 : error.since])
        for error in errors
    )
    return relevance.has_directive(bare) or any(relevance.has_mark(" ".join(s)) for s in suspects)


def _unreadable(error: ParseError) -> Unreadable:
    at = place(error.span, error.problem)
    if isinstance(error, LimitError):
        return Unreadable(at, error.problem, "Simplify the file, or exclude it in the config.")
    began = f" that starts at line {error.since}" if error.since != error.span.line else ""
    reason = f"it is not valid YAML or JSON ({error.problem}{began})"
    return Unreadable(at, reason, "Correct the syntax here or just above; kubectl refuses it too.")


def _unpack(tree: Tree) -> Iterator[Document]:
    """The document, or the items of the `List` that it is; but no CustomResourceDefinition."""
    pending = [Document(tree.root, tuple(tree.duplicates))]
    while pending:
        document = pending.pop()
        kind, items = document.kind, document.top["items"]
        if not (kind.endswith("List") and items.is_list):
            if kind != relevance.DEFINITION:
                yield document
            continue
        duplicates = sorted(document.duplicates, key=lambda duplicate: duplicate.lost_key)
        for item in reversed(items.items()):
            if isinstance(root := item.node, Mapping):
                _name_kind(root, document)
                root.shared |= document.root.shared or bool(items.node and items.node.shared)
                pending.append(Document(root, _within(root.span, duplicates)))


def _within(span: Span, duplicates: list[Duplicate]) -> tuple[Duplicate, ...]:
    first, last = (
        bisect_left(duplicates, edge, key=lambda duplicate: duplicate.lost_key[1:3])
        for edge in (span[1:3], span[3:5])
    )
    return tuple(duplicates[first:last])


def _name_kind(item: Mapping, typed_list: Document) -> None:
    """The API server leaves the kind out of the items of a `NodeList` or `PodList`."""
    if "kind" not in item.entries and (kind := typed_list.kind.removesuffix("List")):
        span = typed_list.top["kind"].span
        for key, text in (("kind", kind), ("apiVersion", typed_list.top["apiVersion"].raw)):
            item.entries[key] = (span, Scalar(span, text, text))
