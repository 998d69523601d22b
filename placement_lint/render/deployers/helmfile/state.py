"""Loads a helmfile for one environment: its parts, its bases and its values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import parent
from placement_lint.model.remote import Remote
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.templating.data import (
    UNKNOWN,
    Partial,
    Text,
    data_of,
    merged,
)
from placement_lint.render.deployers.templating.execution import Execution
from placement_lint.render.deployers.templating.functions import FUNCTIONS, Functions
from placement_lint.render.deployers.templating.located import block, documents_of, start_of
from placement_lint.render.deployers.templating.syntax import TemplateError
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.tracing import written
from placement_lint.sources.relevance import has_directive

DEFAULT = "default"
_PART = re.compile(r"^---\r?\n", re.M)
_OUTSIDE = ("env", "envExec", "exec", "expandSecretRefs", "fetchSecretValue", "requiredEnv")
_MOST_FILES = 200


@dataclass
class State:
    """`parts` are the documents of the file and of its bases, weakest first."""

    repository: Repository
    path: str
    environment: str
    given: dict[str, Any] = field(default_factory=dict)
    """The values that the helmfile above it passes down."""
    parts: list[Field] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    """Itself and its bases."""
    layers: list[Field] = field(default_factory=list)
    """What `values` were made of."""
    gaps: list[NotRenderedError] = field(default_factory=list)
    is_whole: bool = True

    def load(self, path: str) -> None:
        """Each part is a template that sees the values of those before it."""
        if len(self.files) > _MOST_FILES:
            raise NotRenderedError("failed-build", f"the bases of {self.path} form a cycle")
        self.files.append(path)
        self._read_values()
        for top in self._tops(path):
            for entry in top["bases"].items():
                for base in self.found(entry):
                    self.load(base)
            self.parts.append(top)
            self._read_values()

    def _tops(self, path: str) -> Iterator[Field]:
        snapshot = self.repository.snapshot
        text, line = snapshot.text(path), 1
        if not is_template(path, text):
            yield from (document.top for document in snapshot.documents(path))
            return
        for part in _PART.split(text):
            documents = documents_of(block(path, part, line), self.data(), self.execution())
            yield from (document.top for document in documents)
            line += part.count("\n") + 1

    def last(self, *route: str) -> Field | None:
        """A setting, from the strongest part that has it."""
        found = (part.at(".".join(route)) for part in reversed(self.parts))
        return next(filter(None, found), None)

    def listed(self, name: str) -> list[Field]:
        """Bases add to a list. Of the parts of one file, the last that has it wins."""
        by_file = {part.span.path: part[name] for part in self.parts if part[name].items()}
        return [item for entries in by_file.values() for item in entries.items()]

    def named(self, section: str, name: str) -> list[Field]:
        return [part[section][name] for part in self.parts if name in part[section].entries()]

    @property
    def environments(self) -> list[str]:
        return [*dict.fromkeys(name for p in self.parts for name in p["environments"].entries())]

    def _read_values(self) -> None:
        """Mirrors `loadEnvValues`: defaults, then the environment's values, then its secrets."""
        own = self.named("environments", self.environment)
        entries = [entry for spec in own for entry in spec["values"].items()]
        if any(spec["mergeStrategy"].raw == "fallback" for spec in own):
            entries = [entry for spec in own for entry in reversed(spec["values"].items())]
        secrets = [entry for spec in own for entry in spec["secrets"].items()]
        self.values, self.layers = dict(self.given), []
        for entry in (*self.listed("values"), *entries, *secrets):
            is_optional = any(spec["missingFileHandler"].raw not in ("", "Error") for spec in own)
            self.values = merged(merged(self.values, self.read(entry, is_optional)), self.given)

    def read(self, entry: Field, is_optional: bool = False) -> dict[str, Any]:
        """One entry of a list of state values."""
        paths = [] if entry.is_mapping else self.found(entry, is_optional)
        tops = [entry] if entry.is_mapping else []
        tops += (document.top for path in paths for document in self.documents(path, self.data()))
        self.layers += tops
        values: dict[str, Any] = {} if tops or (is_optional and not paths) else Partial()
        for top in tops:
            values = merged(values, data_of(top) if top.is_mapping else Partial())
        return values

    def documents(self, path: str, data: dict[str, Any]) -> list[Document]:
        """Those of a values file or a patch."""
        snapshot = self.repository.snapshot
        if not path.endswith(".gotmpl"):
            return snapshot.documents(path)
        return documents_of(block(path, snapshot.text(path)), data, self.execution(parent(path)))

    def find(self, entry: Field, is_optional: bool = False) -> list[str]:
        """The files that an entry names. Raises `NotRenderedError`."""
        if entry.unknown:
            raise NotRenderedError("unknown-value", "a file that is named at run time", entry)
        if entry.raw.startswith("https://"):
            return [self.repository.remotes.path(Remote.file(entry.raw, entry), "file")]
        if "://" in entry.raw or "::" in entry.raw:
            raise NotRenderedError("remote-base", "a file that helmfile would fetch", entry)
        paths = folders.matching(self.repository, self.folder, entry.raw, written(entry).field)
        if not paths and not is_optional:
            raise NotRenderedError("missing-file", f"missing file {entry.raw}", entry)
        return [path for path in paths if not self.repository.is_folder(path)]

    def found(self, entry: Field, is_optional: bool = False) -> list[str]:
        """Those that can be had. For the others there is a gap."""
        try:
            return self.find(entry, is_optional)
        except NotRenderedError as refusal:
            self.gaps.append(refusal)
            return []

    @property
    def folder(self) -> str:
        return parent(self.path)

    @property
    def context(self) -> str:
        """The environment's kube context."""
        specs = reversed(self.named("environments", self.environment))
        return next((spec["kubeContext"].raw for spec in specs if spec["kubeContext"]), "")

    def data(self, **more: Any) -> dict[str, Any]:
        """What a template sees."""
        environment = {"Name": self.environment, "Values": self.values, "KubeContext": self.context}
        values = dict.fromkeys(("Values", "StateValues"), self.values)
        namespace = self.last("namespace")
        shared = {"Namespace": namespace.raw if namespace else "", "KubeContext": self.context}
        return {"Environment": environment, **values, **shared, **more}

    def execution(self, folder: str = "") -> Execution:
        """The template of a values file reads from its own `folder`."""
        folder = folder or self.folder
        own: Functions = {
            "get": _get,
            "getOrNil": lambda route, values: _get(route, None, values),
            "readFile": lambda name: self._read_file(folder, name),
            "isFile": lambda name: self._resolved(folder, name) is not None,
        }
        return Execution(own | dict.fromkeys(_OUTSIDE, lambda *_: UNKNOWN), strict=True)

    def _resolved(self, folder: str, name: str) -> str | None:
        try:
            path = self.repository.resolve(folder, name, start_of(self.path))
        except NotRenderedError:
            raise TemplateError("it reads a file outside the repository") from None
        return None if path is None or self.repository.is_folder(path) else path

    def _read_file(self, folder: str, name: str) -> str:
        path, snapshot = self._resolved(folder, name), self.repository.snapshot
        if path is None:
            raise TemplateError(f"it reads {name}, which is missing")
        documents, text = snapshot.documents(path), snapshot.text(path)
        return Text.of(text, documents[0].top) if documents else text


def is_template(path: str, text: str) -> bool:
    """Before its version 1, helmfile took every state file for one."""
    return path.endswith(".gotmpl") or has_directive(text)


def _get(route: str, *rest: Any) -> Any:
    """`get "a.b" .Values`, with or without a default between them."""
    absent = object()
    value = FUNCTIONS["dig"](*filter(None, route.split(".")), absent, rest[-1])
    if value is absent and len(rest) < 2:
        raise TemplateError(f"no value for {route}")
    return rest[0] if value is absent else value
