"""Each target takes any bytes. Whatever it raises is a bug."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from placement_lint.commands.result import result_of
from placement_lint.engine.config import load_config
from placement_lint.engine.pipeline import analyse, lint
from placement_lint.explain.questions import explain
from placement_lint.inventory import taints
from placement_lint.inventory.paths import read_inventory
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.quantity import format_milli, parse_milli
from placement_lint.model.tree import Plain, Span
from placement_lint.render.kustomize.selection import Subject
from placement_lint.report.formats import format_explanation, format_result
from placement_lint.scheduling.labels import as_integer, clash
from placement_lint.scheduling.validation import names
from placement_lint.sources.documents import place, read_documents
from placement_lint.sources.parser import Parser, is_plainly_valid
from placement_lint.sources.snapshot import Snapshot, decode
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
    options = Options((_NAME,), min_severity="note", render="never")
    reviewed = lint(analyse(snapshot, options, load_config(snapshot, None)))
    for name in ("text", "json", "github", "markdown"):
        format_result(name, result_of(reviewed)).encode()
    format_explanation("text", explain(reviewed.analysis)).encode()
    with suppress(PlacementLintError):
        read_inventory(snapshot, _NAME)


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


TARGETS: dict[str, Callable[[bytes], None]] = {f.__name__: f for f in (reader, pipeline, parsers)}
