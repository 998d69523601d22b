"""Argo CD's Application."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from placement_lint.model.document import Field
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.context import Deployer
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.tracing import Site

_KUSTOMIZE_SETTINGS = (
    "commonLabels",
    "components",
    "namePrefix",
    "nameSuffix",
    "namespace",
    "patches",
    "replicas",
)


def application(deployer: Deployer) -> Iterator[Job]:
    spec, tree = deployer.spec, deployer.tree
    destination = spec["destination"]
    cluster = destination["name"].text or destination["server"].text or ""
    via = f"Application {deployer.document.name}"
    site = deployer.site(destination["namespace"].text or "", cluster, via)
    for source in spec["sources"].items() or [spec["source"]]:
        # Every repository has a top, so that path does not show that the source is this one.
        folder = deployer.find(source["path"]) if source["path"].raw.strip("./") else None
        chart = deployer.chart(folder)
        if source["plugin"].node is not None:
            continue
        if chart or source["helm"]:
            name = source["helm"]["releaseName"].raw or deployer.document.name
            yield tree.release(site, name, chart, _values(deployer, source["helm"], chart))
        elif folder and tree.repository.is_folder(folder):
            yield _folder(deployer, site, source, folder)


def _folder(deployer: Deployer, site: Site, source: Field, folder: str) -> Job:
    repository = deployer.tree.repository
    if own := deployer.tree.graph.load(folder):
        settings = {name: source["kustomize"][name] for name in _KUSTOMIZE_SETTINGS}
        wrapper = folders.wrap(deployer, folder, settings)
        return Build(site.deploying(folder, own.path), wrapper, repository)
    options = source["directory"]
    found = folders.manifests(
        repository, folder, deployer.written_at, bool(options["recurse"].boolean)
    )
    paths = [
        path
        for path in found
        if not repository.is_folder(path)
        and _matches(posixpath.relpath(path, folder), options["include"].raw or "*")
        and not _matches(posixpath.relpath(path, folder), options["exclude"].raw)
    ]
    return folders.PlainFolder(site.deploying(folder, None), paths, repository)


def _matches(name: str, patterns: str) -> bool:
    """One glob, or several as in `{a.yaml,b/*}`."""
    return any(fnmatchcase(name, pattern.strip()) for pattern in patterns.strip("{}").split(","))


def _values(deployer: Deployer, helm: Field, chart: Chart | None) -> Values:
    values = Values.starting_at(helm)
    for entry in helm["valueFiles"].items():
        paths = _value_files(deployer, entry, chart)
        for path in paths:
            deployer.tree.add_values_file(values, path)
        if not paths and not helm["ignoreMissingValueFiles"].boolean:
            values.missing.append(entry.raw)
    values.add(helm["valuesObject"] or helm["values"])  # Argo CD never merges the two.
    for parameter in helm["parameters"].items():
        values.set(parameter["name"].raw, parameter["value"], not parameter["forceString"].boolean)
    return values


def _value_files(deployer: Deployer, entry: Field, chart: Chart | None) -> list[str]:
    repository, at = deployer.tree.repository, entry.trace().field
    name = re.sub(r"\$\{?ARGOCD_APP_NAME\b\}?", lambda _: deployer.document.name, entry.raw)
    folder, pattern = posixpath.split(name)
    if "://" in name:
        return []
    if name.startswith(("$", "/")):
        found = deployer.find(entry, folder.partition("/")[2] or ".")
    else:
        found = repository.resolve(chart.folder, folder, at) if chart else None
    if found is None or not repository.is_folder(found):
        return []
    names = [name for name in repository.listing(found) if fnmatchcase(name, pattern)]
    paths = (repository.resolve(found, name, at) for name in names)
    return [path for path in paths if path and not repository.is_folder(path)]
