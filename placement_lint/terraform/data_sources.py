"""The data sources that only read, fill in or split files of the repository."""

import posixpath
import re
from collections.abc import Callable, Iterator

from placement_lint.terraform import texts
from placement_lint.terraform.conversion import to_text
from placement_lint.terraform.evaluator import evaluate
from placement_lint.terraform.functions.files import template_in
from placement_lint.terraform.functions.table import Site, all_items, call, some_entries
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.values import (
    Entry,
    InvalidError,
    Text,
    UndecidedError,
    Value,
    entries,
    items,
)

Arguments = Callable[[str], Value | None]

_SEPARATOR = re.compile(r"^---[ \t\r]*$\n?", re.M)
_CONTENT = re.compile(r"^ *[^\s#]", re.M)
_FOLDER = re.compile(r"[^*?\[]*/")


def read(kind: str, name: str, given: Arguments, site: Site) -> Value | None:
    """The attribute of a data source; None if it is not one of these."""

    def needed(argument: str) -> Value:
        if (value := given(argument)) is None:
            raise InvalidError(f"{kind} needs {argument}")
        return value

    match kind, name:
        case "local_file", "content":
            return call("file", site.span, [needed("filename")], site.scope)
        case "template_file", "rendered":
            return _rendered(site, _file_of(site, needed("template")), given("vars"))
        case "kubectl_filename_list", "matches":
            return items(site.span, _matches(site, needed("pattern")), "list")
        case "kubectl_file_documents", "documents" | "manifests":
            return _documents(site, name, [needed("content")])
        case "kubectl_path_documents", "documents" | "manifests":
            paths = _matches(site, needed("pattern"))
            if given("disable_template"):
                return _documents(
                    site, name, [call("file", p.span, [p], site.scope) for p in paths]
                )
            return _documents(site, name, [_rendered(site, p, given("vars")) for p in paths])
    return None


def _file_of(site: Site, template: Value) -> Text:
    """The absolute path of the file whose text this is."""
    if not (isinstance(template, Text) and template.span[1:3] == (1, 1) and template.pieces):
        raise UndecidedError("its template is not the text of one file")
    return Text(template.span, site.scope.folders.snapshot.absolute(template.span.path).as_posix())


def _matches(site: Site, pattern: Value) -> list[Text]:
    glob = to_text(pattern).value
    folder = start[0] if (start := _FOLDER.match(glob)) else ""
    both: list[Value] = [Text(site.span, folder or "."), Text(site.span, glob[len(folder) :])]
    names = all_items(call("fileset", site.span, both, site.scope))
    return [Text(site.span, posixpath.join(folder, to_text(name).value)) for name in names]


def _rendered(site: Site, path: Text, variables: Value | None) -> Value:
    scope = site.scope
    given = some_entries(variables).entries if variables else {}
    inner = Scope(scope.folders, scope.directory, scope.budget)
    return evaluate(template_in(site, path), inner, {key: v for key, (_, v) in given.items()})


def _documents(site: Site, form: str, contents: list[Value]) -> Value:
    """The keys of `manifests` are the objects' URLs, for which numbers stand here."""
    found = [document for content in contents for document in _split(content)]
    if form == "documents":
        return items(site.span, found, "list")
    return entries(site.span, {str(i): Entry(d.span, d) for i, d in enumerate(found)}, "map")


def _split(content: Value) -> Iterator[Value]:
    text = texts.sketch_of(content)
    edges = [edge for mark in _SEPARATOR.finditer(text.value) for edge in mark.span()]
    for start, end in zip([0, *edges[1::2]], [*edges[::2], len(text.value)], strict=True):
        if _CONTENT.search(text.value[start:end]):
            yield texts.like(content, texts.cut(text, start, end))
