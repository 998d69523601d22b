"""Flux's Kustomization, as kustomize-controller builds it."""

import posixpath
from collections.abc import Callable, Iterator

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.assembling import as_string, with_entries, with_items
from placement_lint.render.deployers.deployer import Deployed
from placement_lint.render.deployers.fields import Fields
from placement_lint.render.deployers.flux.common import FluxObject
from placement_lint.render.deployers.flux.substitution import Variables
from placement_lint.render.deployers.objects import Data
from placement_lint.render.kustomize import kustomization
from placement_lint.render.kustomize.build import Build
from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources.gitignore import IgnoreFile, is_ignored
from placement_lint.sources.scan import KUSTOMIZATION_NAMES
from placement_lint.sources.text import Text

_SPEC = Fields(
    evaluated="""commonMetadata components ignoreMissingComponents kubeConfig namePrefix nameSuffix
    patches patchesJson6902 patchesStrategicMerge path postBuild sourceRef targetNamespace""",
    harmless="""buildMetadata decryption deletionPolicy dependsOn force healthCheckExprs
    healthChecks ignore images interval prune retryInterval serviceAccountName suspend timeout
    validation wait""",
)
_POST_BUILD = Fields("substitute substituteFrom substituteStrategy")
_ALWAYS_IGNORED = ".git/ .github/ .circleci/ .gitlab-ci.yml .goreleaser.yml .sops.yaml .flux.yaml"


class Kustomization(FluxObject):
    def paths(self) -> list[tuple[str, Field]]:
        return [(self.spec.at("sourceRef.name").raw, self.spec["path"])]

    def jobs(self) -> Iterator[Deployed]:
        spec, graph, folder = self.spec, self.catalog.graph, self._folder()
        own, settings = graph.load(folder), self._settings(folder)
        wrapper = graph.edit(own, settings).wrapped if own else self._generated(folder, settings)
        found = [self.data(reference) for reference in spec.at("postBuild.substituteFrom").items()]
        read = (at for data in found if data for at in data.values())
        site = self.site("", self.destination, read=read)
        site = site.naming(folder, spec["path"]).deploying(folder, own.path if own else None)
        build = Build(site, wrapper, self._substitution(found))
        doubts = [*_SPEC.doubts(spec), *_POST_BUILD.doubts(spec["postBuild"])]
        yield Deployed(build, doubts, self.with_common_metadata)

    def _folder(self) -> str:
        path, reference = self.spec["path"], self.spec["sourceRef"]
        kind = reference["kind"].raw
        # An artifact is often this repository, pushed by CI.
        folder = self.in_source(path, reference) if kind != "Bucket" else None
        if folder is None and kind != "GitRepository":
            at = self.catalog.sources.first_use(reference["name"].raw, reference["name"])
            raise NotRenderedError("remote-base", f"paths in the {kind} {at.raw}", at)
        folder = folder or self.copy_of(self.remote(path, reference, reference["name"]))
        if not self.catalog.repository.is_folder(folder):
            raise NotRenderedError("missing-file", f"{folder} is no folder", path, "Name a folder.")
        return folder

    def _settings(self, folder: str) -> dict[str, Field]:
        """What Flux writes into the folder's kustomization."""
        spec = self.spec
        merges, operations = spec["patchesStrategicMerge"], spec["patchesJson6902"]
        settings = {name: spec[name] for name in ("patches", "namePrefix", "nameSuffix")} | {
            "namespace": spec["targetNamespace"],
            "components": folders.components(self.catalog.repository, folder, spec),
            "patchesStrategicMerge": with_items(merges, map(as_string, merges.items())),
            "patchesJson6902": with_items(operations, map(_with_string, operations.items())),
        }
        return {name: setting for name, setting in settings.items() if setting.data}

    def _generated(self, folder: str, settings: dict[str, Field]) -> kustomization.Kustomization:
        """Mirrors `scanManifests`: all files, and each folder that has a kustomization whole."""
        graph, repository, at = self.catalog.graph, self.catalog.repository, self.written_at
        wrapper = kustomization.Kustomization(at.span.path, folder, at)
        is_left_out = self._ignoring()

        def is_plain(inner: str) -> bool:
            return set(repository.listing(inner)).isdisjoint((*KUSTOMIZATION_NAMES, "Chart.yaml"))

        try:
            for path in folders.files_in(repository, folder, is_plain):
                if is_left_out(path):
                    continue
                is_manifest = path.endswith((".yaml", ".yml")) and not repository.is_folder(path)
                if folders.holds_objects(repository, path, at) if is_manifest else graph.load(path):
                    graph.add(wrapper, path, at)
        except NotRenderedError as refusal:
            wrapper.refusal = refusal
        graph.fill(wrapper, settings)
        return wrapper

    def _ignoring(self) -> Callable[[str], bool]:
        """What source-controller leaves out: by `.sourceignore` and the source's `ignore`."""
        repository = self.catalog.repository
        top = repository.top(posixpath.dirname(self.written_at.span.path) or ".")
        own = self.source(self.spec["sourceRef"])["ignore"].raw.splitlines()

        def is_left_out(path: str) -> bool:
            here, ignores = top, [IgnoreFile(f"{top}/", _ALWAYS_IGNORED.split())]
            steps = posixpath.relpath(repository.snapshot.absolute(path), top).split("/")
            for step in steps if steps[0] != ".." else ():
                if lines := repository.snapshot.text(f"{here}/.sourceignore").splitlines():
                    ignores.append(IgnoreFile(f"{here}/", lines))
                here = join(here, step)
                name = here + "/" * repository.is_folder(here)
                if is_ignored(name, (*ignores, IgnoreFile(f"{top}/", own))):
                    return True
            return False

        return is_left_out

    def _substitution(self, found: list[Data | None]) -> Callable[[Text], str | None]:
        post_build = self.spec["postBuild"]
        layers = [*(data or {} for data in found), post_build["substitute"].entries()]
        values = {
            name: None if at.raw.startswith("ENC[") else at.raw.replace("\n", "")
            for layer in layers
            for name, at in layer.items()
        }
        if not values and not found and post_build["substituteStrategy"].raw != "Always":
            return lambda printed: None
        return Variables(values, complete=None not in found).filled


def _with_string(entry: Field) -> Field:
    return with_entries(entry, entry.entries() | {"patch": as_string(entry["patch"])})
