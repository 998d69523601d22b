"""One source of an Application, as Argo CD's repo server renders it."""

import posixpath
import re
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import reduce

from placement_lint.model.document import Field, is_literal
from placement_lint.model.paths import parent
from placement_lint.model.remote import Remote, without_secrets
from placement_lint.render.deployers import charts, folders
from placement_lint.render.deployers.assembling import (
    Assembled,
    with_entries,
    with_items,
    with_value,
)
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.deployers.folders import is_glob
from placement_lint.render.deployers.templating.data import UNKNOWN
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.merging import Layered, merge
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site, written
from placement_lint.sources.embedded import embedded_documents

_SOURCE = Fields(
    evaluated="chart directory helm kustomize path plugin ref repoURL targetRevision",
    harmless="name tagPrefix",
)
_TOOLS = {
    "helm": Fields(
        evaluated="""apiVersions fileParameters ignoreMissingValueFiles kubeVersion namespace
        parameters releaseName valueFiles values valuesObject""",
        harmless="passCredentials skipCrds skipSchemaValidation skipTests version",
    ),
    "kustomize": Fields(
        evaluated="""commonAnnotations commonLabels components ignoreMissingComponents
        labelIncludeTemplates labelWithoutSelector namePrefix nameSuffix namespace patches
        replicas""",
        harmless="""apiVersions commonAnnotationsEnvsubst forceCommonAnnotations forceCommonLabels
        images kubeVersion version""",
    ),
    "directory": Fields("disableExtensionFilter exclude include jsonnet recurse"),
}
_VARIABLE = re.compile(r"\$(?:\$|\{(\w+)\}|(\w+))")
# The plugin helm-secrets: its scheme, then a key to import, `?` for optional, and a backend.
_SECRETS = re.compile(r"secrets(?:://|\+\w+-import(?:-kubernetes)?://[^?]*\?)(\?)?(?:\w+!)?")
OVERRIDES = ".argocd-source"
_SKIPPED = "+argocd:skip-file-rendering"


class Source:
    """`doubts` and `gaps` are whole once `job` has returned."""

    def __init__(self, application: Deployer, source: Field, site: Site) -> None:
        self._application = application
        self._repository = application.catalog.repository
        self._source = source
        self._site = site
        self._layers = [source]
        self.doubts: list[Doubt] = []
        self.gaps: list[NotRenderedError] = []

    def job(self) -> Job | None:
        folder, remote = self._locate()
        self._site = self._site.naming(folder or ".", self._source["path"])
        self._read_overrides(folder)
        for layer in self._layers:
            self.doubts += _SOURCE.doubts(layer)
            self.doubts += (d for tool, table in _TOOLS.items() for d in table.doubts(layer[tool]))
        if (plugin := self._option("plugin")).is_mapping:
            self.doubts.append(Doubt(not_evaluated(plugin)))
        # As in `NormalizeSource`, a tool with no option set is not named.
        named = [tool for tool in _TOOLS if any(f.data for f in self._option(tool).children())]
        own = self._application.catalog.graph.load(folder) if folder else None
        chart = self._application.chart(folder)
        if "helm" in named or self._source["chart"] or (chart and not own and not named):
            return self._release(chart, remote)
        if folder is None:
            return self._release(None, remote) if remote and remote.kind == "oci" else None
        return self._build(own) if own and "directory" not in named else self._plain(folder)

    def _locate(self) -> tuple[str | None, Remote | None]:
        source, application = self._source, self._application
        path, url, revision = source["path"], source["repoURL"], source["targetRevision"].raw
        if source["chart"] or url.raw.startswith("oci://"):
            at = source["chart"] or url
            return None, Remote.chart(url.text or "", source["chart"].raw, revision, at)
        if not path and (source["ref"] or not url):
            return None, None
        remote = Remote.git(url.text or "", revision, path.raw, url or path)
        try:
            folder = application.locate(path, url.raw)
            if folder is None and source["helm"].data:
                return None, replace(remote, at=path or url)
            folder = folder or application.copy_of(remote)
            if self._repository.is_folder(folder):
                return folder, None
            raise NotRenderedError("missing-file", f"{folder} is no folder", path, "Name a folder.")
        except NotRenderedError as refusal:
            self.gaps += [] if UNKNOWN in path.raw else [refusal]  # Its ApplicationSet says why.
            return None, None

    def _read_overrides(self, folder: str | None) -> None:
        """Mirrors `mergeSourceParameters`."""
        for suffix in ("", f"-{self._application.document.name}") if folder else ():
            name, at = f"{OVERRIDES}{suffix}.yaml", self._application.written_at
            if path := self._repository.resolve(folder or "", name, at):
                self._layers += (d.top for d in self._repository.snapshot.documents(path)[:1])
                self._site = replace(self._site, inputs=self._site.inputs | {path})

    def _option(self, *route: str) -> Field:
        """The strongest layer's, or for a mapping that several set, all of theirs."""
        value = reduce(merge, map(Layered, self._layers)).at(route)
        if value.parts is None or not value:
            return value.source
        return Assembled(self._site, Layered(value.source, {route[-1]: value})).document.top[
            route[-1]
        ]

    def _expanded(self, text: str) -> str:
        """Mirrors `Envsubst`. A variable that we do not know stays, and so is unknown."""
        application = self._application
        known = {
            "ARGOCD_APP_NAME": application.document.name,
            "ARGOCD_APP_NAMESPACE": self._site.namespace,
            "ARGOCD_APP_PROJECT_NAME": application.spec["project"].raw,
            "ARGOCD_APP_SOURCE_PATH": self._source["path"].raw,
            "ARGOCD_APP_SOURCE_REPO_URL": self._source["repoURL"].raw,
            "ARGOCD_APP_SOURCE_TARGET_REVISION": self._source["targetRevision"].raw,
            None: "$",
        }
        return _VARIABLE.sub(lambda match: known.get(match[1] or match[2], match[0]), text)

    def _release(self, chart: Chart | None, remote: Remote | None) -> Release:
        helm, application = self._option("helm"), self._application
        values = Values.starting_at(self._source["helm"])
        chart = chart or application.downloaded(remote)
        self._add_files(values, helm, chart)
        inline = helm["valuesObject"] or helm["values"]  # Argo CD never merges the two.
        if inline.unknown and not embedded_documents(inline):
            reason = f"the values in `{inline.name}`, which are a template"
            why = None if UNKNOWN in inline.raw else NotRenderedError("template", reason, inline)
            self.doubts.append(Doubt(why, values))
        values.add(inline)
        parameters = sorted(
            helm["parameters"].items(), key=lambda p: bool(p["forceString"].boolean)
        )
        for entry in parameters:
            value = with_value(entry["value"], self._expanded(entry["value"].raw))
            values.set(entry["name"].raw, value, typed=not entry["forceString"].boolean)
        for entry in helm["fileParameters"].items():
            texts = map(self._repository.snapshot.text, self._files(entry["path"], chart) or ())
            value = with_value(entry["path"], next(texts, str(UNKNOWN)))
            values.set(entry["name"].raw, value, typed=False, literal=True)
        site = replace(self._site, namespace=helm["namespace"].raw or self._site.namespace)
        name = helm["releaseName"].raw or application.document.name
        release = application.catalog.release(site, name, chart, values, remote=remote)
        release.render_for(helm["kubeVersion"].raw, helm["apiVersions"].strings)
        return release

    def _add_files(self, values: Values, helm: Field, chart: Chart | None) -> None:
        """Mirrors `getResolvedValueFiles`: each file once, and a glob yields to a file's name."""
        entries = helm["valueFiles"].items()
        found = [self._files(entry, chart) for entry in entries]
        exact = (paths for at, paths in zip(entries, found, strict=True) if not is_glob(at.raw))
        named = {path for paths in exact for path in paths or ()}
        for entry, paths in zip(entries, found, strict=True):
            secret = _SECRETS.match(entry.raw)
            for path in paths or ():
                self._site = self._site.naming(path, entry)
                if path not in values.files and not (is_glob(entry.raw) and path in named):
                    self.doubts += charts.add_file(values, path, entry, self._application.catalog)
            # Secrets that are kept elsewhere would otherwise hide nearly every release.
            if paths is None:
                self.doubts.append(Doubt(None, values, hides=not secret))
            elif not (paths or helm["ignoreMissingValueFiles"].boolean or (secret and secret[1])):
                why = NotRenderedError("missing-file", f"missing values {entry.raw}", entry)
                self.doubts.append(Doubt(why, values, hides=not secret))

    def _files(self, entry: Field, chart: Chart | None) -> list[str] | None:
        """None if we cannot tell. A gap then says why."""
        name, at = self._expanded(entry.raw), written(entry).field
        name = name[secret.end() :] if (secret := _SECRETS.match(name)) else name
        sources = self._application.spec["sources"].items()
        referred = next((s for s in sources if name.startswith(f"${s['ref'].raw}/")), None)
        try:
            if name.lower().startswith(("http://", "https://")):
                return [self._repository.remotes.path(Remote.file(name, entry), "file")]
            if "://" in name:  # Only a plugin of helm's can get it.
                raise charts.not_here(without_secrets(name), entry)
            if UNKNOWN in name or (referred is None and chart is None):
                return None
            folder = chart.folder if chart else "."
            if referred is not None or name.startswith("/"):
                name = name.partition("/")[2]
                folder = self._top(referred or self._source, entry, name)
            if not is_literal(name):
                raise NotRenderedError("unknown-value", f"the values in {entry.raw}", entry)
            paths = folders.matching(self._repository, folder, name, at)
        except NotRenderedError as refusal:
            self.gaps.append(refusal)
            return None
        return [path for path in paths if not self._repository.is_folder(path)]

    def _top(self, source: Field, entry: Field, name: str) -> str:
        """The top of the repository in which a source has the file of that name."""
        application, url = self._application, source["repoURL"]
        sources, first = application.catalog.sources, posixpath.normpath(name).partition("/")[0]
        start = application.find(entry, first)
        if start and (application.find(entry, name) or not sources.is_another(url.raw)):
            return parent(start)
        if (not url or sources.is_own(url.raw)) and (top := application.find(entry, ".")):
            return top
        return application.copy_of(
            Remote.git(url.text or "", source["targetRevision"].raw, "", url)
        )

    def _build(self, own: Kustomization) -> Build:
        """Argo CD runs `kustomize edit` on the folder's own kustomization."""
        options = self._option("kustomize")
        names = ("namePrefix", "nameSuffix", "namespace", "patches")
        settings = {name: options[name] for name in names}
        settings["components"] = folders.components(self._repository, own.folder, options)
        replicas = options["replicas"]
        settings["replicas"] = with_items(replicas, map(_with_number, replicas.items()))
        for name in filter(lambda name: options[name].data, ("commonAnnotations", "commonLabels")):
            entries = options[name].entries().items()
            texts = {key: with_value(at, self._expanded(at.raw)) for key, at in entries}
            added = with_entries(options[name], texts)
            if name == "commonLabels" and options["labelWithoutSelector"].boolean:
                entry = {"pairs": added, "includeTemplates": options["labelIncludeTemplates"]}
                settings["labels"] = with_items(added, [with_entries(added, entry)])
            else:
                both = merge(Layered(own[name]), Layered(added))
                settings[name] = Assembled(self._site, both).document.top
        given_settings = {name: setting for name, setting in settings.items() if setting.data}
        edited = self._application.catalog.graph.edit(own, given_settings)
        return Build(self._site.deploying(own.folder, own.path), edited.wrapped)

    def _plain(self, folder: str) -> Job:
        """Mirrors `getPotentiallyValidManifestFile`."""
        options, repository = self._option("directory"), self._repository
        endings = "" if options["disableExtensionFilter"].boolean else (".yaml", ".yml", ".json")
        paths = [
            path
            for path in folders.files_in(
                repository, folder, lambda _: options["recurse"].boolean is True
            )
            if _matches(name := posixpath.relpath(path, folder), options["include"].raw or "*")
            and not _matches(name, options["exclude"].raw)
        ]
        # The scan has evaluated its jsonnet, but with none of these arguments.
        if options["jsonnet"].data and any(path.endswith(".jsonnet") for path in paths):
            self.gaps.append(not_evaluated(options["jsonnet"]))
        manifests = [
            path
            for path in paths
            if path.endswith(endings)
            and folders.holds_objects(repository, path, self._application.written_at)
            and not repository.snapshot.open(path).has(_SKIPPED)
        ]
        return folders.PlainFolder(self._site.deploying(folder, None), manifests, repository)


def _with_number(entry: Field) -> Field:
    count = entry["count"]
    number = with_value(count, int(count.raw[:9])) if count.raw.isdecimal() else count
    return with_entries(entry, entry.entries() | {"count": number})


def _matches(name: str, patterns: str) -> bool:
    """A glob, which may have alternatives as in `{a.yaml,b/*}`."""
    before, _, rest = patterns.partition("{")
    choices, _, after = rest.partition("}")
    return any(fnmatchcase(name, before + choice.strip() + after) for choice in choices.split(","))
