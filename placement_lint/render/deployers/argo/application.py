"""Argo CD's Application."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from placement_lint.model.document import Field
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.tracing import Site

_KUSTOMIZE_SETTINGS = "commonLabels components namePrefix nameSuffix namespace patches replicas"


class Application(Deployer):
    @property
    def _sources(self) -> list[Field]:
        return self.spec["sources"].items() or [self.spec["source"]]

    def has_layers(self) -> bool:
        return any(source["helm"] for source in self._sources)

    def is_local(self) -> bool:
        return any(source["path"] for source in self._sources)

    def jobs(self) -> Iterator[Job]:
        destination = self.spec["destination"]
        cluster = destination["name"].text or destination["server"].text or ""
        via = f"Application {self.document.name}"
        site = self.site(destination["namespace"].text or "", cluster, via)
        for source in self._sources:
            # Every repository has a top, so that path does not show that the source is this one.
            folder = self.find(source["path"]) if source["path"].raw.strip("./") else None
            chart = self.chart(folder)
            if source["plugin"].node is not None:
                continue
            if chart or source["helm"]:
                name = source["helm"]["releaseName"].raw or self.document.name
                yield self.catalog.release(site, name, chart, self._values(source["helm"], chart))
            elif folder and self.catalog.repository.is_folder(folder):
                yield self._folder(site, source, folder)

    def _folder(self, site: Site, source: Field, folder: str) -> Job:
        repository = self.catalog.repository
        if own := self.catalog.graph.load(folder):
            settings = {name: source["kustomize"][name] for name in _KUSTOMIZE_SETTINGS.split()}
            wrapper = folders.wrap(self, folder, settings)
            return Build(site.deploying(folder, own.path), wrapper, repository)
        options, recurse = source["directory"], bool(source.at("directory.recurse").boolean)
        found = folders.manifests(repository, folder, self.written_at, recurse)
        paths = [
            path
            for path in found
            if not repository.is_folder(path)
            and _matches(posixpath.relpath(path, folder), options["include"].raw or "*")
            and not _matches(posixpath.relpath(path, folder), options["exclude"].raw)
        ]
        return folders.PlainFolder(site.deploying(folder, None), paths, repository)

    def _values(self, helm: Field, chart: Chart | None) -> Values:
        values = Values.starting_at(helm)
        for entry in helm["valueFiles"].items():
            paths = self._value_files(entry, chart)
            for path in paths:
                self.catalog.add_values_file(values, path)
            if not paths and not helm["ignoreMissingValueFiles"].boolean:
                values.missing.append(entry.raw)
        values.add(helm["valuesObject"] or helm["values"])  # Argo CD never merges the two.
        for entry in helm["parameters"].items():
            values.set(entry["name"].raw, entry["value"], not entry["forceString"].boolean)
        return values

    def _value_files(self, entry: Field, chart: Chart | None) -> list[str]:
        repository, at = self.catalog.repository, entry.trace().field
        name = re.sub(r"\$\{?ARGOCD_APP_NAME\b\}?", lambda _: self.document.name, entry.raw)
        folder, pattern = posixpath.split(name)
        if "://" in name:
            return []
        if name.startswith(("$", "/")):
            found = self.find(entry, folder.partition("/")[2] or ".")
        else:
            found = repository.resolve(chart.folder, folder, at) if chart else None
        if found is None or not repository.is_folder(found):
            return []
        names = [name for name in repository.listing(found) if fnmatchcase(name, pattern)]
        paths = (repository.resolve(found, name, at) for name in names)
        return [path for path in paths if path and not repository.is_folder(path)]


def _matches(name: str, patterns: str) -> bool:
    """One glob, or several as in `{a.yaml,b/*}`."""
    return any(fnmatchcase(name, pattern.strip()) for pattern in patterns.strip("{}").split(","))
