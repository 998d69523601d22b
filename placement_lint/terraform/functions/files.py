"""Functions on files and paths. None reads outside the repository."""

import posixpath
import re
from functools import lru_cache

from placement_lint.terraform import texts
from placement_lint.terraform.conversion import as_set, to_text
from placement_lint.terraform.functions.encoding import base64encode
from placement_lint.terraform.functions.table import Site, function
from placement_lint.terraform.syntax.expressions import bare_template
from placement_lint.terraform.syntax.nodes import Expression
from placement_lint.terraform.values import Bool, InvalidError, Text, UndecidedError, Value

_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}
_parsed = lru_cache(maxsize=256)(bare_template)  # Each environment reads the same templates.


def _path(site: Site, value: Value) -> str:
    return site.scope.folders.resolve(site.scope.directory, to_text(value).value)


@function("file")
def _file(site: Site, name: Value) -> Value:
    path = _path(site, name)
    return texts.verbatim(site.scope.folders.read(path), path)


@function("filebase64")
def _filebase64(site: Site, name: Value) -> Value:
    return base64encode(site, _file(site, name))


@function("fileexists")
def _fileexists(site: Site, name: Value) -> Value:
    kind = site.scope.folders.snapshot.kind(_path(site, name), follow=True)
    if kind not in ("file", None):
        raise InvalidError("it is not a regular file")
    return Bool(site.span, kind == "file")


def template_in(site: Site, name: Value) -> Expression:
    """For `templatefile`, which is the evaluator's own."""
    path = _path(site, name)
    text = site.scope.folders.read(path)
    site.scope.budget.spend(20 + len(text) // 16)
    return _parsed(text, path)


@function("fileset")
def _fileset(site: Site, folder: Value, pattern: Value) -> Value:
    glob = posixpath.normpath(to_text(pattern).value)
    is_plain = re.fullmatch(r"(?:[^{},\[\\]|\{[^{}\[\\]*\})*", glob) and glob.count("*") < 8
    if not is_plain or glob.startswith(("..", "/")):
        raise UndecidedError("the pattern is not evaluated")
    parts = re.split(r"(\*\*/|\*\*|[*?{},])", glob)
    matches = re.compile("".join(_GLOB.get(part) or re.escape(part) for part in parts)).fullmatch
    depth = 20 if "**" in glob else glob.count("/")
    found = list(site.scope.folders.files_below(_path(site, folder), depth))
    site.scope.budget.spend(len(found))
    return as_set(site.span, (Text(site.span, name) for name in found if matches(name)))


@function("abspath")
def _abspath(site: Site, name: Value) -> Value:
    path = posixpath.join(site.scope.directory, to_text(name).value)
    return Text(name.span, site.scope.folders.snapshot.absolute(path).as_posix())


@function("basename")
def _basename(_: Site, name: Value) -> Value:
    path = to_text(name).value
    return Text(name.span, posixpath.basename(path.rstrip("/")) or path[:1] or ".")


@function("dirname")
def _dirname(_: Site, name: Value) -> Value:
    folder = posixpath.normpath(posixpath.dirname(to_text(name).value))
    return Text(name.span, folder.replace("//", "/"))
