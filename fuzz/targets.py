"""Each target takes any bytes. Whatever it raises is a bug."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fuzz.trees import unpack
from placement_lint.commands.result import result_of
from placement_lint.download.failure import DownloadError
from placement_lint.download.routes import Routes
from placement_lint.download.versions import newest
from placement_lint.engine.config import load_config
from placement_lint.engine.pipeline import analyse, lint
from placement_lint.explain.questions import explain
from placement_lint.inventory import taints
from placement_lint.inventory.paths import read_inventory
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.quantity import format_milli, parse_milli
from placement_lint.model.remote import Remote
from placement_lint.model.tree import Plain, Span
from placement_lint.render.deployers.templating.execution import Execution
from placement_lint.render.deployers.templating.syntax import TemplateError
from placement_lint.render.kustomize.selection import Subject
from placement_lint.render.kustomize.urls import base_or_file
from placement_lint.report.formats import format_explanation, format_result
from placement_lint.scheduling.labels import as_integer, clash
from placement_lint.scheduling.validation import names
from placement_lint.sources.documents import place, read_documents
from placement_lint.sources.parser import Parser, is_plainly_valid
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.text import decode
from placement_lint.workloads.objects import objects_in

_NAME = "input.yaml"


def reader(data: bytes) -> None:
    """Every value has a place in the text, and what is spared a parse would have parsed."""
    text = decode(data)
    lines = text.count("\n") + 2
    for document in read_documents(text, _NAME).documents:
        for field in document.top.walk():
            assert 1 <= field.span.line <= lines, field.span
    if is_plainly_valid(text):
        Parser(_NAME).parse(text)


def pipeline(data: bytes) -> None:
    """The extractors, the rules, `explain` and the reports."""
    snapshot = Snapshot(Path.cwd(), {_NAME: data})
    _report(snapshot, Options((_NAME,), min_severity="note", render="never"))
    with suppress(PlacementLintError):
        read_inventory(snapshot, _NAME)


def tree(data: bytes) -> None:
    """A repository of several files: Terraform, templates, deployers, jsonnet and the config."""
    with TemporaryDirectory() as name:
        try:
            unpack(data, Path(name))
        except OSError:
            return
        try:
            _report(Snapshot(Path(name)), Options(min_severity="note", no_cache=True))
        except PlacementLintError as error:
            if error.__cause__:  # A rule has crashed.
                raise


def _report(snapshot: Snapshot, options: Options) -> None:
    reviewed = lint(analyse(snapshot, options, load_config(snapshot, None)))
    result = result_of(reviewed)
    for name in ("text", "json", "github", "markdown"):
        format_result(name, result).encode()
    format_explanation("text", explain(reviewed.analysis)).encode()


def template(data: bytes) -> None:
    """The interpreter of Go templates that ApplicationSets and helmfiles share."""
    values = {"a": "b", "n": 2, "list": ["x", 1, None], "map": {"k": {"v": 1.5}}, "none": None}
    with suppress(TemplateError):
        Execution().text(data.decode(errors="replace"), values)


def remotes(data: bytes) -> None:
    """Version ranges, and URLs up to the choice of a route. Nothing connects."""
    text = data.decode(errors="replace")
    versions = ["1.2.3", "v2.0.0-rc.1", *text.split()]
    assert newest(versions, text) in (None, *versions)
    at = place(Span(_NAME, 1, 1, 1, 1), text)
    routes = Routes(["https://example.com/=https://mirror.example/a/"], ["*.example"])
    for remote in (base_or_file(text, at), Remote.chart(text, "web", text, at)):
        str(remote)
        with suppress(DownloadError):
            route = routes.admit(routes.to(remote.url, remote.kind))
            assert route.host.endswith(".example"), route
    with suppress(DownloadError):
        routes.onward(routes.to("https://example.com/index.yaml", "helm"), text)


def parsers(data: bytes) -> None:
    """Quantities, names, taints and selectors that are written as one string."""
    text = data.decode(errors="replace")
    if (milli := parse_milli(text)) is not None and milli < 10**40:
        assert parse_milli(format_milli(milli)) == milli
    as_integer(text)
    names.key_fault(text)
    names.value_fault(text)
    taints.from_flag(place(Span(_NAME, 1, 1, 1, 1), text))
    annotations: Plain = {"openshift.io/node-selector": text}
    metadata: Plain = {"name": "a", "annotations": annotations, "labels": {"a": "b"}}
    head: dict[str, Plain] = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
    written = json.dumps(head | {"name": text, "labelSelector": text})
    (document,) = read_documents(written, _NAME).documents
    Subject.of(document).is_selected_by(document.top)
    if namespace := objects_in([document]).namespaces.find("a", document):
        clash(namespace.project_selector or ())


TARGETS: dict[str, Callable[[bytes], None]] = {
    target.__name__: target for target in (reader, pipeline, tree, template, remotes, parsers)
}
