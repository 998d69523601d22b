"""Runs `kustomize build` through a wrapper, so that no file of the repository is edited."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Plain
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.kustomize.graph import Kustomization, Patch
from placement_lint.render.kustomize.origin import KustomizeOrigin
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Site
from placement_lint.sources.documents import read_documents
from placement_lint.sources.workspace import RefusedFileError

_ORIGIN = re.compile(r"(?m)^    config\.kubernetes\.io/origin: \|\n((?:      .*\n)+)")
_PLAIN_SETTINGS = ("namespace", "namePrefix", "nameSuffix", "commonLabels", "replicas")
# Flux lifts the restriction too. The graph has already kept every path inside the repository.
_UNRESTRICTED = "--load-restrictor=LoadRestrictionsNone"


def wrapping(base: Kustomization) -> Kustomization:
    """A wrapper that adds nothing."""
    top = base.top["(wrapper)"]
    return Kustomization(
        base.path, base.folder, {}, top, bases=[base], files=base.files, refusal=base.refusal
    )


class Build(Job):
    """`wrapper` includes what is built, and holds what a deploying object adds to it.

    `finish` has the last say on the text of each object.
    """

    programs = ("kustomize",)

    def __init__(
        self,
        site: Site,
        wrapper: Kustomization,
        repository: Repository,
        finish: Callable[[str], str] = str,
    ) -> None:
        self.site = site
        self.entry = wrapper.path
        self.files = frozenset(wrapper.files)
        self.refusal = wrapper.refusal
        self.inline = [patch.body for patch in wrapper.patches]
        self._wrapper = wrapper
        self._repository = repository
        self._finish = finish

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        repository = self._repository
        top = repository.top(self._wrapper.folder)
        copy = self._copy(runner, top) if self.files & repository.workspace.buffers.keys() else top
        # All staged folders are siblings, so one relative path to the top serves every wrapper.
        way = os.path.relpath(copy, runner.folder / "wrapper")

        def reach(path: str) -> str:
            return os.path.join(way, os.path.relpath(repository.real(path), top))

        def shown(reached: str) -> str:
            return repository.shown(os.path.join(top, os.path.relpath(reached, way)))

        text = _wrapper_text(self._wrapper, reach)
        folder = runner.stage(text, lambda: [("kustomization.yaml", text)])
        printed = runner.start("kustomize", _UNRESTRICTED, str(folder))

        def wait() -> Output:
            sources = repository.workspace.documents
            origin = KustomizeOrigin(self.site, self._wrapper, repository, sources)
            texts = [
                (shown(source) if source else self.entry, self._finish(text))
                for source, text in map(_split_origin, printed.result())
            ]
            output = Output.of(texts, origin, reader)
            self._account_for_patches(output, origin, reader)
            return output

        return wait

    def _copy(self, runner: Runner, top: str) -> Path:
        """The files as the workspace holds them, for when some have edits that are not saved."""

        def files() -> Iterator[tuple[str, bytes]]:
            for path in self.files:
                name = os.path.relpath(self._repository.real(path), top)
                try:
                    if not name.startswith("../"):
                        yield name, self._repository.workspace.read_bytes(path)
                except RefusedFileError as refusal:
                    raise NotRenderedError(f"{path} was refused: {refusal}") from None

        return runner.stage(self.files, files)

    def _account_for_patches(self, output: Output, origin: KustomizeOrigin, reader: Reader) -> None:
        """A patch whose target selects nothing is no error to Kustomize, and leaves no trace."""

        def met_an_object(patch: Patch) -> bool:
            kind = patch.target["kind"].raw
            likely_first = sorted(output.documents, key=lambda document: document.kind != kind)
            return not patch.target or any(patch in origin.patches_of(d) for d in likely_first)

        workspace = self._repository.workspace
        for kustomization in self._wrapper.family():
            for patch in kustomization.patches:
                text = workspace.text(patch.path) if patch.path else patch.body.raw
                if not reader.vocabulary.has_word(text):
                    continue
                if kustomization is self._wrapper and not patch.path:
                    output.consumed += [patch.body] if met_an_object(patch) else []
                else:
                    key = (patch.path, 0) if patch.path else patch.body.span[:2]
                    output.patches[key] = output.patches.get(key) or met_an_object(patch)


def _wrapper_text(wrapper: Kustomization, reach: Callable[[str], str]) -> bytes:
    """The wrapper as a kustomization file. `reach` gives the way from it to a path."""

    def entry(patch: Patch) -> Plain:
        body = {"path": reach(patch.path)} if patch.path else {"patch": patch.body.raw}
        return {**body, "target": patch.target.data}

    settings: dict[str, Field] = {name: wrapper[name] for name in _PLAIN_SETTINGS}
    content = {
        "buildMetadata": ["originAnnotations"],
        "resources": [*map(reach, wrapper.resources), *(reach(k.folder) for k in wrapper.bases)],
        "components": [reach(component.folder) for component in wrapper.components],
        "patches": [entry(patch) for patch in wrapper.patches],
        **{name: setting.data for name, setting in settings.items() if setting},
    }
    return json.dumps(content, ensure_ascii=False).encode(errors="replace")


def _split_origin(text: str) -> tuple[str, str]:
    """The file that an object came from, as the wrapper reaches it; and the object's own text."""
    match = _ORIGIN.search(text, max(text.find("\nmetadata:\n"), 0))
    if not match:
        return "", text
    return _origin_path(match[1]), text[: match.start()] + text[match.end() :]


@cache
def _origin_path(annotation: str) -> str:
    tops = [document.top for document in read_documents(annotation, "").documents]
    return "".join(top["path"].raw or top["configuredIn"].raw for top in tops)


def post_render(
    site: Site,
    wrapper: Kustomization,
    output: Output,
    repository: Repository,
    runner: Runner,
    reader: Reader,
) -> Output:
    """The output of a chart, with a wrapper's patches applied to it."""
    texts: dict[str, list[str]] = {}
    for path, text in output.texts:
        texts.setdefault(path, []).append(text)
    names = {path: f"{number}.yaml" for number, path in enumerate(texts)}
    wrapper = replace(wrapper, resources=list(texts))
    files = [(names[path], "\n---\n".join(parts).encode()) for path, parts in texts.items()]
    files.append(("kustomization.yaml", _wrapper_text(wrapper, names.__getitem__)))
    printed = runner.start("kustomize", str(runner.stage(tuple(files), lambda: files))).result()

    @cache
    def sources(path: str) -> list[Document]:
        return [document for text in texts.get(path, ()) for document in output.parse(path, text)]

    paths = {name: path for path, name in names.items()}
    origin = KustomizeOrigin(site, wrapper, repository, sources)
    patched = [(paths.get(name, wrapper.path), text) for name, text in map(_split_origin, printed)]
    result = Output.of(patched, origin, reader)
    applied = set[Patch]().union(*map(origin.patches_of, result.documents))
    result.consumed = output.consumed + [p.body for p in wrapper.patches if p in applied]
    return result
