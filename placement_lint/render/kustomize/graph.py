"""Which files each kustomization reads, and what of it cannot be built offline and inertly."""

import re
from collections.abc import Callable, Iterator

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import join, parent
from placement_lint.model.remote import Remote, without_secrets
from placement_lint.model.tree import Opaque, Span
from placement_lint.render.job import Job
from placement_lint.render.kustomize.kustomization import Kustomization, Missing, Patch
from placement_lint.render.kustomize.urls import base_or_file
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.sources import limits
from placement_lint.sources.documents import place
from placement_lint.sources.embedded import embedded_documents
from placement_lint.sources.scan import KUSTOMIZATION_NAMES

# Kustomize fetches these even if a folder has the same name.
_REMOTE = re.compile(r"git::|[a-z][a-z0-9+.-]*:/|[\w.-]+@[^/]*[:/]|github\.com[:/]", re.I)
# With these, a string that we read as a path could reach kustomize as a URL.
_ENCODED = r"!!binary|!<|(?m:^%TAG)"
_NAMING_NOTHING = ("apiversion", "images", "kind", "namespace")
_KEEP_A_COPY = "Keep a copy of it in the repository."


Inflate = Callable[[Kustomization, Field], Job]
"""What renders one entry of `helmCharts`. Raises `NotRenderedError`."""


class Graph:
    def __init__(self, repository: Repository, inflate: Inflate) -> None:
        self.repository = repository
        self._inflate = inflate
        self.secret_files: set[str] = set()
        """Kustomize encodes these, so its output does not show what they hold."""
        self._by_folder: dict[str, Kustomization] = {}
        self._open: list[str] = []
        self._scanned: dict[str, list[str]] = {}
        for path in sorted(repository.scan.kustomizations, key=_precedence):
            self._scanned.setdefault(parent(path), []).append(path)

    def roots(self) -> list[Kustomization]:
        """The scanned kustomizations that no other includes."""
        found = [self.load(parent(path)) for path in self.repository.scan.kustomizations]
        included = {k for known in self._by_folder.values() for k in known.bases + known.components}
        return [
            k
            for k in dict.fromkeys(found)
            if k is not None
            and k not in included
            and k["kind"].raw != "Component"
            and k.top.document.group != "kustomize.toolkit.fluxcd.io"
        ]

    def patch_files(self) -> set[str]:
        return {patch.path for k in self._by_folder.values() for patch in k.patches if patch.path}

    def load(self, folder: str) -> Kustomization | None:
        """The kustomization in a folder, if it has one."""
        if folder in self._by_folder:
            return self._by_folder[folder]
        path = self._file_in(folder)
        if path is None:
            return None
        text = self.repository.snapshot.open(path)
        documents = text.documents()
        top = documents[0].top if documents else place(Span(path, 1, 1, 1, 1))
        kustomization = Kustomization(path, folder, top, files={path}, is_wrapper=False)
        # Kustomize refuses a folder that has two, so it must see them all.
        kustomization.files.update(self._scanned.get(folder, ()))
        self._open.append(folder)
        if not top.is_mapping or text.matches(_ENCODED):
            kustomization.refusal = NotRenderedError(
                "template", f"{path} is empty or not plain YAML"
            )
        else:
            self.fill(kustomization, top.entries())
        self._open.pop()
        self._by_folder[folder] = kustomization
        return kustomization

    def _file_in(self, folder: str) -> str | None:
        if folder in self._scanned:
            return self._scanned[folder][0]
        for name in KUSTOMIZATION_NAMES:
            path = join(folder, name)
            if self.repository.resolve(folder, name, place(Span(path, 1, 1, 1, 1))):
                return path
        return None

    def edit(self, own: Kustomization, settings: dict[str, Field]) -> Kustomization:
        """A copy, as `kustomize edit` would leave it: lists grow, and the rest is overwritten."""
        given = {name.casefold(): setting for name, setting in settings.items() if setting}
        if not given:
            return own
        edited = Kustomization(own.path, own.folder, own.top, is_wrapper=False, is_edited=True)
        edited.absorb(own)
        edited.missing, edited.refusal = [*own.missing], own.refusal
        self.fill(edited, given)
        edited.appended = {name: at for name, at in given.items() if at.is_list and own[name]}
        edited.settings = own.settings | {n: given[n] for n in given.keys() - edited.appended}
        return edited

    def fill(self, kustomization: Kustomization, settings: dict[str, Field]) -> None:
        """Follow all that the settings name. An entry that leads nowhere becomes `missing`."""
        for name, setting in settings.items():
            name = name.casefold()  # As Go reads JSON.
            kustomization.settings[name] = setting
            if type(setting.node) is Opaque:
                refusal = NotRenderedError("template", f"{kustomization.path} is not plain YAML")
                kustomization.refusal = kustomization.refusal or refusal
            if not setting or name in _NAMING_NOTHING:
                continue
            for entry in setting.items() if setting.is_list else [setting]:
                part = Kustomization(kustomization.path, kustomization.folder, kustomization.top)
                try:
                    self._follow(part, name, entry)
                    kustomization.absorb(part)
                except NotRenderedError as why:
                    why.at = entry if why.at is None else why.at
                    kustomization.missing.append(Missing(name, entry, why))

    def _follow(self, kustomization: Kustomization, name: str, entry: Field) -> None:
        match name:
            case "resources" | "bases" | "components":
                if entry:
                    self._include(kustomization, entry, name == "components")
            case "patches" | "patchesjson6902" | "patchesstrategicmerge":
                self._patch(kustomization, name, entry)
            case "configmapgenerator":
                self._generator_files(kustomization, entry)
            case "secretgenerator":
                self.secret_files.update(self._generator_files(kustomization, entry))
            case "crds" | "configurations":
                self._file(kustomization, entry)
            case "openapi" | "replacements":
                for path in _values(entry, "path"):
                    self._file(kustomization, path)
            case "generators" | "transformers" | "validators":
                self._plugins(kustomization, entry)
            case "helmcharts":
                chart = self._inflate(kustomization, entry)
                if chart.refusal:
                    raise chart.refusal
                kustomization.charts.append(chart)
                kustomization.files |= chart.files
            case "helmchartinflationgenerator":
                remedy = "Write it as `helmCharts`, which has replaced it."
                raise NotRenderedError("not-evaluated", "helmChartInflationGenerator", None, remedy)

    def _resolve(self, kustomization: Kustomization, at: Field, name: str, noun: str) -> str:
        if _REMOTE.match(name):
            copy = self._remote(name, at, noun)
            kustomization.copies.append((at, name, copy))
            return copy
        path = self.repository.resolve(kustomization.folder, name, at) if name else None
        if path is None:
            raise NotRenderedError("missing-file", f"missing file {name}", at)
        return path

    def _remote(self, url: str, at: Field, noun: str) -> str:
        """The path of our copy of a remote base or file."""
        remote = base_or_file(url, at) if noun == "base" else Remote.file(url, at)
        return self.repository.remotes.path(remote, "file" if remote.kind == "file" else noun)

    def _file(self, kustomization: Kustomization, at: Field, name: str = "") -> str:
        path = self._resolve(kustomization, at, name or at.raw, "file")
        self._require_unlocked(path, at)
        kustomization.files.add(path)
        return path

    def _require_unlocked(self, path: str, at: Field) -> None:
        scan = self.repository.scan
        if path in scan.manifests or join(path, KUSTOMIZATION_NAMES[0]) in scan.kustomizations:
            return
        if self.repository.snapshot.open(path).is_locked():
            remedy = "Run `git-crypt unlock` before the check, or list it under `accept-gaps`."
            raise NotRenderedError("encrypted", f"encrypted file {path}", at, remedy)

    def _include(self, kustomization: Kustomization, entry: Field, is_component: bool) -> None:
        path = self._resolve(kustomization, entry, entry.raw, "base")
        self._require_unlocked(path, entry)
        self.add(kustomization, path, entry, is_component)

    def add(
        self, kustomization: Kustomization, path: str, at: Field, is_component: bool = False
    ) -> None:
        """Make a file, or a folder that has a kustomization, one of its resources."""
        if not self.repository.is_folder(path):
            kustomization.resources.append(path)
            kustomization.files.add(path)
            return
        if path in self._open:
            reason = f"it includes {path}, which in turn includes it"
            raise NotRenderedError(
                "unreadable", reason, at, "Remove one of the entries that form the cycle."
            )
        if len(self._open) > limits.DEPTH // 2:
            reason = f"it is included more than {limits.DEPTH // 2} levels deep"
            raise NotRenderedError("unreadable", reason, at, "Flatten the kustomizations.")
        base = self.load(path)
        if base is None:
            raise NotRenderedError("missing-file", f"no kustomization in {path}")
        if base.refusal:
            raise NotRenderedError(base.refusal.kind, str(base.refusal), at, base.refusal.remedy)
        (kustomization.components if is_component else kustomization.bases).append(base)
        kustomization.files |= base.files

    def _patch(self, kustomization: Kustomization, setting: str, entry: Field) -> None:
        target = next(_values(entry, "target"), entry["target"])
        is_name = not entry.is_mapping and (_REMOTE.match(entry.raw) or ":" not in entry.raw)
        for at in [entry] if is_name else _values(entry, "path"):
            kustomization.patches.append(Patch(setting, at, target, self._file(kustomization, at)))
        for body in _values(entry, "patch") if entry.is_mapping or is_name else [entry]:
            kustomization.patches.append(Patch(setting, body, target))

    def _generator_files(self, kustomization: Kustomization, generator: Field) -> list[str]:
        named = [(at, at.raw) for at in _values(generator, "env", "envs")]
        named += [(at, at.raw.split("=", 1)[-1]) for at in _values(generator, "files")]
        return [self._file(kustomization, at, name) for at, name in named]

    def _plugins(self, kustomization: Kustomization, entry: Field) -> None:
        """Only built-in generators and transformers are let through, less the one for Helm."""
        configs: list[Document]
        if "\n" in entry.raw or entry.raw.startswith("{"):
            is_encoded, configs = bool(re.search(_ENCODED, entry.raw)), embedded_documents(entry)
        else:
            text = self.repository.snapshot.open(self._file(kustomization, entry))
            is_encoded, configs = text.matches(_ENCODED), text.documents()
        if is_encoded or not configs:
            raise NotRenderedError("not-evaluated", "plugins that are not in one plain file")
        for config in configs:
            if config.kind.startswith("HelmChart"):
                raise NotRenderedError("not-evaluated", f"{config.kind} in {config.path}")
            if config.top["apiVersion"].raw != "builtin" or not config.kind:
                raise NotRenderedError("not-evaluated", f"plugin {config.kind} in {config.path}")
            self._generator_files(kustomization, config.top)
            for at in _values(config.top, "targetfilepath"):
                self._file(kustomization, at)
            for replacement in _values(config.top, "replacements"):
                self._follow(kustomization, "replacements", replacement)
            for patch in (config.top, *_values(config.top, "paths")):
                self._patch(kustomization, "transformers", patch)
        for at, url, _ in kustomization.copies:
            if at is not entry:  # Only a kustomization's own entries are led to our copies.
                reason = f"remote file {without_secrets(url)}"
                raise NotRenderedError("remote-base", reason, entry, _KEEP_A_COPY)


def _precedence(path: str) -> int:
    return KUSTOMIZATION_NAMES.index(path.rpartition("/")[2])


def _values(mapping: Field, *names: str) -> Iterator[Field]:
    """The values under some lower-case keys, however they are written; of a list, its items."""
    for value in (mapping, *mapping.children()):
        if type(value.node) is Opaque:
            raise NotRenderedError("template", f"{value.span.path} is not plain YAML")
    for name, value in mapping.entries().items():
        if value and name.casefold() in names:
            yield from value.items() if value.is_list else [value]
