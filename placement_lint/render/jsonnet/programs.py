"""Which jsonnet files are evaluated, and the documents that come of each."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import Any

from placement_lint.model.document import Document, Field
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Unreadable
from placement_lint.model.paths import beside, parent
from placement_lint.model.tree import Span
from placement_lint.render.jsonnet.evaluator import Evaluator, JsonnetError
from placement_lint.render.jsonnet.imports import Imports
from placement_lint.render.jsonnet.literals import LiteralFinder, Literals
from placement_lint.render.merging import Layered
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Found, LayeredOrigin, Site
from placement_lint.sources import limits
from placement_lint.sources.documents import Contents, place, read_documents
from placement_lint.sources.relevance import DEFINITION, Vocabulary
from placement_lint.sources.snapshot import Snapshot

# How k8s-libsonnet makes a workload, whose kind then stands only in vendored code.
_CONSTRUCTOR = re.compile(r"(?i)\b(?:deployment|statefulSet|daemonSet|cronJob|job|pod)\.new\(")
_UP = "(up)"
_TANKA_ENVIRONMENT = "tanka.dev/environment"
_PIPE = "Check its output too: `jsonnet FILE | placement-lint check -`."
_BUNDLER = "Add the file, or run `jb install` before the check."


def evaluate_all(
    snapshot: Snapshot, paths: list[str], vocabulary: Vocabulary
) -> Iterator[tuple[str, Contents]]:
    """What each file makes, unless another imports it or it cannot bear on placement."""
    imports = Imports(snapshot, parent(min(paths, key=len)))
    own = {path: imports.own_files(path) for path in paths}
    imported = {other for files in own.values() for other in files[1:]}
    literals = cache(lambda path: Literals(path, imports.text(path)))

    @cache
    def bears(path: str) -> bool:
        text = imports.text(path)
        return vocabulary.names_placement(text) or bool(_CONSTRUCTOR.search(text))

    with closing(Evaluator()) as evaluator:
        for path, files in own.items():
            if path not in imported and any(map(bears, files)):
                program = _Program(path, files, imports, vocabulary)
                finder = LiteralFinder([*map(literals, files)], program.start)
                yield path, program.run(evaluator, finder)


class _Program:
    def __init__(self, path: str, files: list[str], imports: Imports, vocabulary: Vocabulary):
        self.start = Span(path, 1, 1, 1, 1)
        self._path = path
        self._files = set(files)
        self._imports = imports
        self._vocabulary = vocabulary
        self._lacking = ""
        spec = imports.resolve(path, parent(path), "spec.json")
        self._spec = imports.text(spec) if spec == beside(path, "spec.json") and spec else "{}"

    def run(self, evaluator: Evaluator, finder: LiteralFinder) -> Contents:
        text, codes = self._imports.text(self._path), {_TANKA_ENVIRONMENT: self._spec}
        try:
            value = evaluator.evaluate(f"/{_escaped(self._path)}", text, codes, self._imported)
        except JsonnetError as error:
            return Contents(gaps=[self._gap(str(error))])
        except NotRenderedError as why:
            if why.kind == "unreadable":
                return Contents(unreadable=[Unreadable(place(self.start), str(why), why.remedy)])
            return Contents(gaps=[Gap(why.kind, self._path, 1, str(why), why.remedy)])
        tanka = next((d.top.data for d in read_documents(self._spec, "").documents), None)
        try:
            objects = [*_objects(value, tanka)] or [(value, None)]
            texts = ((data, spec, json.dumps(data)) for data, spec in objects)
            return Contents(
                [
                    Document(finder.tree(data), origin=self._origin(spec), template="literal")
                    for data, spec, text in texts
                    if isinstance(data, dict) and data.get("kind") != DEFINITION
                    if self._vocabulary.names_anything(text)
                ]
            )
        except RecursionError:
            reason = f"its value is nested more than {limits.DEPTH} levels deep"
            return Contents(unreadable=[Unreadable(place(self.start), reason, "Simplify it.")])

    def _imported(self, folder: str, name: str) -> tuple[str | None, str]:
        if name == "tk":
            return "/tk", f"{{env: std.extVar('{_TANKA_ENVIRONMENT}')}}"
        importer = folder.lstrip("/").replace(_UP, "..") or "."
        if path := self._imports.resolve(self._path, importer, name):
            self._files.add(path)
            return f"/{_escaped(path)}", self._imports.text(path)
        self._lacking = name
        return None, name

    def _gap(self, complaint: str) -> Gap:
        found = re.search(rf"{re.escape(_escaped(self._path))}:(\d+)", complaint)
        line = int(found[1]) if found else 1
        if self._lacking:
            reason = f"missing import {self._lacking}"
            return Gap("missing-file", self._path, line, reason, _BUNDLER)
        gist = " ".join(re.split(r"\n|: expected", complaint)[0].split())[:120]
        return Gap("not-evaluated", self._path, line, f"jsonnet failed ({gist})", _PIPE)

    def _origin(self, environment: Any) -> "_Evaluated":
        spec = environment.get("spec") if isinstance(environment, dict) else None
        namespace, server = (
            str(spec.get(key, "")) if isinstance(spec, dict) else ""
            for key in ("namespace", "apiServer")
        )
        site = Site(self._path, (self._path,), server, namespace, inputs=frozenset(self._files))
        return _Evaluated(site, self.start)


class _Evaluated(LayeredOrigin):
    """Its documents already stand at their literals."""

    def __init__(self, site: Site, nowhere: Span) -> None:
        super().__init__(site)
        self._nowhere = nowhere

    def find(self, field: Field) -> Found:
        source = Layered(Document(field.document.root, template="literal").top).at(field.route)
        return Found(source, source.source.span != self._nowhere)


def _escaped(path: str) -> str:
    """The library tidies the paths that it is given, which would lose a leading `..`."""
    return re.sub(r"(?<![^/])\.\.(?=/)", _UP, path)


def _objects(value: Any, environment: Any) -> Iterator[tuple[Any, Any]]:
    """Each Kubernetes object at any depth, with its Tanka environment."""
    if isinstance(value, str) and "apiVersion" in value:  # From `std.manifestYamlDoc`.
        for document in read_documents(value, "").documents:
            yield from _objects(document.top.data, environment) if document.kind else ()
    elif isinstance(value, list):
        for item in value:
            yield from _objects(item, environment)
    elif isinstance(value, dict):
        kind = value.get("kind") if "apiVersion" in value else None
        if kind == "Environment" and "data" in value:
            yield from _objects(value["data"], value)
        elif isinstance(kind, str) and not (kind.endswith("List") and "items" in value):
            yield value, environment
        else:
            yield from _objects([*value.values()], environment)
