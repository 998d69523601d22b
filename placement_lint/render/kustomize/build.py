"""Runs `kustomize build` through a wrapper, so that no file of the repository is edited."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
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
from placement_lint.sources.snapshot import RefusedFileError

_BUILT = "(built)"
_PLAIN_SETTINGS = ("namespace", "namePrefix", "nameSuffix", "commonLabels", "replicas")
# Flux lifts the restriction too. The graph has already kept every path inside the repository.
_UNRESTRICTED = "--load-restrictor=LoadRestrictionsNone"


def wrapping(base: Kustomization) -> Kustomization:
    """A wrapper that adds nothing."""
    wrapper = Kustomization(base.path, base.folder, base.top, bases=[base])
    wrapper.files, wrapper.refusal = base.files, base.refusal
    return wrapper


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
        copy = top if repository.snapshot.is_on_disk(self.files) else self._copy(runner, top)
        # All staged folders are siblings, so one relative path to the top serves every wrapper.
        way = os.path.relpath(copy, runner.folder / "wrapper")

        def reach(path: str) -> str:
            return os.path.join(way, os.path.relpath(repository.real(path), top))

        text = _wrapper_text(self._wrapper, reach)
        folder = runner.stage(text, lambda: [("kustomization.yaml", text)])
        printed = runner.start("kustomize", _UNRESTRICTED, str(folder))

        def wait() -> Output:
            origin = KustomizeOrigin(self.site, self._wrapper, repository, repository.objects)
            texts = ((_BUILT, self._finish(text)) for text in printed.result())
            output = Output.of(texts, origin, reader)
            self._account_for_patches(output, origin, reader)
            return output

        return wait

    def _copy(self, runner: Runner, top: str) -> Path:
        """The files as the snapshot holds them, for a revision or draft that differs from disk."""

        def files() -> Iterator[tuple[str, bytes]]:
            for path in self.files:
                name = os.path.relpath(self._repository.real(path), top)
                try:
                    if not name.startswith("../"):
                        yield name, self._repository.snapshot.read_bytes(path)
                except RefusedFileError as refusal:
                    raise NotRenderedError(
                        "failed-build", f"{path} was refused: {refusal}"
                    ) from None

        links = {
            os.path.relpath(link, top): os.path.relpath(target, top)
            for link, target in self._repository.aliases.items()
            if Path(link).is_relative_to(top) and Path(target).is_relative_to(top)
        }
        return runner.stage(self.files, files, links)

    def _account_for_patches(self, output: Output, origin: KustomizeOrigin, reader: Reader) -> None:
        """A patch whose target selects nothing is no error to Kustomize, and leaves no trace."""

        def met_an_object(patch: Patch) -> bool:
            kind = patch.target["kind"].raw
            likely_first = sorted(output.documents, key=lambda document: document.kind != kind)
            return not patch.target or any(patch in origin.patches_of(d) for d in likely_first)

        snapshot = self._repository.snapshot
        for kustomization in self._wrapper.family():
            for patch in kustomization.patches:
                text = snapshot.text(patch.path) if patch.path else patch.body.raw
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
    folders = [_innermost(base).folder for base in wrapper.bases]
    content = {
        "resources": [*map(reach, wrapper.resources), *map(reach, folders)],
        "components": [reach(component.folder) for component in wrapper.components],
        "patches": [entry(patch) for patch in wrapper.patches],
        **{name: setting.data for name, setting in settings.items() if setting},
    }
    return json.dumps(content, ensure_ascii=False).encode(errors="replace")


def _innermost(kustomization: Kustomization) -> Kustomization:
    """Overlays that only name a base give the same output as it, and can share one build."""
    while (
        kustomization.settings.keys() <= {"apiversion", "kind", "resources"}
        and kustomization["kind"].raw in ("", "Kustomization")
        and len(kustomization["resources"].items()) == len(kustomization.bases) == 1
    ):
        kustomization = kustomization.bases[0]
    return kustomization


def post_render(
    site: Site,
    wrapper: Kustomization,
    output: Output,
    repository: Repository,
    runner: Runner,
    reader: Reader,
) -> Output:
    """The output of a chart, with a wrapper's patches applied to it."""
    paths = list(dict.fromkeys(path for path, _ in output.texts))
    files = [
        ("chart.yaml", "\n---\n".join(text for _, text in output.texts).encode()),
        ("kustomization.yaml", _wrapper_text(replace(wrapper, resources=["chart.yaml"]), str)),
    ]
    printed = runner.start("kustomize", str(runner.stage(tuple(files), lambda: files))).result()

    def objects(path: str, kind: str) -> list[Document]:
        texts = (text for source, text in output.texts if source == path and kind in text)
        return [d for text in texts for d in output.parse(path, text) if d.kind == kind]

    origin = KustomizeOrigin(site, replace(wrapper, resources=paths), repository, objects)
    result = Output.of(((_BUILT, text) for text in printed), origin, reader)
    applied = set[Patch]().union(*map(origin.patches_of, result.documents))
    result.consumed = output.consumed + [p.body for p in wrapper.patches if p in applied]
    return result
