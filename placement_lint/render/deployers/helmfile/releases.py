"""One release of a helmfile, with the templates that it inherits."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from placement_lint.model.document import Field
from placement_lint.model.gap import GapKind
from placement_lint.model.remote import Remote
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers import charts, folders
from placement_lint.render.deployers.assembling import filled, with_value
from placement_lint.render.deployers.deployer import Deployed
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.deployers.helmfile.state import DEFAULT, State
from placement_lint.render.deployers.templating.data import UNKNOWN, data_of
from placement_lint.render.deployers.templating.functions import FUNCTIONS
from placement_lint.render.deployers.templating.located import start_of, text_of
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site, written

# These may stand in a release and in `helmDefaults`.
ABOUT_THE_RUN = """atomic cascade cleanupOnFail createNamespace deleteTimeout deleteWait devel
disableAutoDetectedKubeVersionForDiff disableOpenAPIValidation disableValidation enableDNS force
forceConflicts helmStuckGrace historyMax insecureSkipTLSVerify keyring plainHttp postRendererArgs
recreatePods serverSide skipDeps skipRefresh skipSchemaValidation suppressOutputLineRegex
syncReleaseLabels takeOwnership tillerless tillerNamespace timeout trackMode verify wait waitForJobs
waitRetries"""
_RELEASE = Fields(
    evaluated="""apiVersions chart condition conditionTemplate dependencies directory env
    forceNamespace inherit installed installedTemplate jsonPatches kubeContext kubeVersion labels
    missingFileHandler name namespace reuseValues secrets set setString setTemplate
    strategicMergePatches values valuesPathPrefix valuesTemplate version""",
    harmless=f"""{ABOUT_THE_RUN} adopt description disableValidationOnInstall forceGoGetter hooks
    kubedogBurst kubedogQPS missingFileHandlerConfig needs rollbackOnFailure skipKinds suppressDiff
    trackFailOnError trackFailedLogs trackKinds trackLogs trackResources trackTimeout unitTests
    updateStrategy verifyTemplate waitTemplate""",
    unevaluated="chartPath postRenderer transformers",
)
_MOST_TEMPLATES = 100
_PASSES = 6


class Entry:
    """`layers` are its templates and itself, each with the settings that are not inherited."""

    def __init__(self, own: Field, state: State, catalog: Catalog) -> None:
        self._state, self._catalog, self._own = state, catalog, own
        self._layers: list[tuple[Field, set[str]]] = []
        named = {entry["template"].raw for entry in own["inherit"].items()}
        usual = state.last("defaultInherit")
        for name in (usual.strings or [usual.raw]) if usual else ():
            self._inherit("" if name in named else name, set(), [])
        self._add(own, set(), [])
        self._release: dict[str, Any] = {"Labels": {}}
        self._doubts: list[Doubt] = []
        self._printed: list[Field] = []

    def _add(self, layer: Field, left_out: set[str], trail: list[str]) -> None:
        for entry in layer["inherit"].items():
            self._inherit(entry["template"].raw, left_out | {*entry["except"].strings}, trail)
        self._layers.append((layer, left_out))

    def _inherit(self, name: str, left_out: set[str], trail: list[str]) -> None:
        if name in trail or len(self._layers) + len(trail) > _MOST_TEMPLATES:
            raise NotRenderedError(
                "failed-build", f"the template {name} inherits itself", self._own
            )
        templates = self._state.named("templates", name)
        if name and not templates:
            raise NotRenderedError("failed-build", f"no template {name}", self._own["inherit"])
        for template in templates[-1:]:
            self._add(template, left_out, [*trail, name])

    def _setting(self, name: str) -> Field:
        """From the last layer that has it."""
        found = (layer[name] for layer, _ in reversed(self._layers) if layer[name].raw)
        return next(found, self._own[name])

    def _listed(self, *names: str) -> list[Field]:
        lists = (layer[n] for n in names for layer, left_out in self._layers if n not in left_out)
        return [item for entries in lists for item in entries.items()]

    def _usual(self, name: str, *route: str) -> Field:
        return self._setting(name) or self._state.last(*route, name) or self._own[name]

    def _filled(self, field: Field) -> Field:
        """The output of a template is filled in again, as in `ExecuteTemplates`."""

        def string(at: Field) -> Field:
            data = self._state.data(Release=self._release)
            for _ in range(_PASSES):
                at = with_value(at, str(text_of(at, data, self._state.execution())))
            return at

        return filled(field, string)

    def _identify(self) -> None:
        labels = [layer["labels"] for layer, _ in self._layers]
        for mapping in filter(None, (*labels, self._state.last("commonLabels"))):
            self._release["Labels"] |= data_of(mapping) if mapping.is_mapping else {}
        settings = {"Name": "name", "Namespace": "namespace", "Chart": "chart"}
        settings |= {"ChartVersion": "version", "KubeContext": "kubeContext"}
        self._release |= {key: self._setting(name).raw for key, name in settings.items()}
        for key, name in settings.items():
            self._release[key] = self._filled(self._setting(name)).raw.strip()

    def _is_installed(self) -> bool:
        installed = self._filled(self._setting("installedTemplate")) or self._setting("installed")
        condition = self._filled(self._setting("conditionTemplate")) or self._setting("condition")
        if "false" in (installed.raw.strip().lower(), condition.raw.lower()):
            return False
        if condition.raw.lower() in ("", "true") or condition.unknown:
            return True
        return bool(FUNCTIONS["dig"](*condition.raw.split("."), False, self._state.values))

    def deployed(self, outer: Site) -> Deployed | None:
        """Raises `NotRenderedError`."""
        self._identify()
        if not self._release["Name"] or not self._is_installed():
            return None
        state = self._state
        self._doubts += (doubt for layer, _ in self._layers for doubt in _RELEASE.doubts(layer))
        usual = state.last("namespace")
        namespace = self._setting("forceNamespace") or usual or self._setting("namespace")
        context = self._release["KubeContext"] or state.context
        context = context or self._usual("kubeContext", "helmDefaults").raw
        site = replace(
            outer,
            label=f"release {self._release['Name']}",
            namespace=self._filled(namespace).text or "",
            destination=context or ("" if state.environment == DEFAULT else state.environment),
        )
        return Deployed(self._job(site), self._doubts, consumed=self._printed)

    def _job(self, site: Site) -> Job:
        catalog, repository = self._catalog, self._catalog.repository
        at = self._filled(self._setting("chart") or self._setting("directory"))
        place, chart = written(at).field, None
        folder = repository.resolve(self._state.folder, at.text.strip(), place) if at.text else None
        if folder and repository.is_folder(folder):
            if not catalog.charts.is_chart(folder, place):
                return self._manifests(site, folder, place)
            chart = catalog.charts.load(folder)
        values = self._values()
        for entry in self._listed("dependencies"):
            self._state.gaps.append(not_evaluated(entry.parent or entry))
        patches = charts.patching(place, self._patches())
        remote = None if chart else self._remote(at)
        release = catalog.release(
            site, self._release["Name"], chart, values, tuple(patches), remote
        )
        versions = self._listed("apiVersions") or self._state.listed("apiVersions")
        release.render_for(self._usual("kubeVersion").raw, [version.raw for version in versions])
        return release

    def _manifests(self, site: Site, folder: str, at: Field) -> Job:
        """helmfile makes a chart of any folder. For a kustomization, the values are settings."""
        repository = self._catalog.repository
        for entry in self._listed("values", "set", "jsonPatches", "strategicMergePatches"):
            self._doubts.append(Doubt(not_evaluated(entry.parent or entry)))
        if own := self._catalog.graph.load(folder):
            return Build(site.deploying(folder, own.path), own.wrapped)
        paths = (p for p in folders.files_in(repository, folder) if p.endswith((".yaml", ".yml")))
        manifests = [path for path in paths if folders.holds_objects(repository, path, at)]
        return folders.PlainFolder(site.deploying(folder, None), manifests, repository)

    def _remote(self, at: Field) -> Remote | None:
        name, version = self._release["Chart"], self._release["ChartVersion"]
        if git := charts.from_go_getter(name, at):
            return git
        if "://" in name:
            return Remote.chart(name, "", version, at)
        alias, _, chart = name.partition("/")
        if not chart or alias in ("", ".", ".."):
            kind: GapKind = "unknown-value" if at.unknown else "missing-file"
            self._state.gaps.append(NotRenderedError(kind, f"no chart at {name}".strip(), at))
            return None
        known = (one for one in self._state.listed("repositories") if one["name"].raw == alias)
        return Remote.chart(next((one["url"].text or "" for one in known), ""), chart, version, at)

    def _values(self) -> Values:
        """Mirrors `namespaceAndValuesFlags`. helm applies all `--set` before any `--set-string`."""
        values = Values.starting_at(self._own["values"])
        if (reused := self._usual("reuseValues", "helmDefaults")).boolean:
            self._doubts.append(Doubt(not_evaluated(reused), values))
        for entry in self._listed("valuesTemplate", "values", "secrets"):
            for layer in self._tops(entry, values):
                self._doubts += charts.add_layer(values, layer, layer.span.path, entry)
        for entry in self._listed("env"):
            values.set(entry["name"].raw, with_value(entry["value"], str(UNKNOWN)))
        entries = [(self._filled(e), True) for e in self._listed("setTemplate")]
        entries += ((entry, True) for entry in self._listed("set"))
        for entry, typed in (*entries, *((entry, False) for entry in self._listed("setString"))):
            name, listed = entry["name"].raw, entry["values"]
            if entry["value"].raw:
                values.set(name, entry["value"], typed, literal=True)
            elif entry["file"]:
                texts = map(
                    self._catalog.repository.snapshot.text, self._state.found(entry["file"])
                )
                text = with_value(entry["file"], next(texts, str(UNKNOWN)))
                values.set(name, text, typed=False, literal=True)
            for index, item in enumerate(listed.items() if not entry["value"].raw else ()):
                if index == 0:
                    values.set(name, with_value(listed, "{}"))
                values.set(f"{name}[{index}]", item, typed, literal=True)
        return values

    def _tops(self, entry: Field, values: Values | None = None) -> list[Field]:
        """A mapping, or the documents of the files that a name means."""
        try:
            if not entry.is_mapping or entry.route[-2:-1] == ("valuesTemplate",):
                entry = self._filled(entry)
            return [entry] if entry.is_mapping else [*self._read(entry, values)]
        except NotRenderedError as refusal:
            # Secrets that are kept elsewhere would otherwise hide nearly every release.
            is_secret = refusal.kind == "missing-file" and entry.route[-2:-1] == ("secrets",)
            self._doubts.append(Doubt(refusal, values, hides=not is_secret))
            return []

    def _read(self, entry: Field, values: Values | None) -> Iterator[Field]:
        state, prefix = self._state, self._setting("valuesPathPrefix").raw if values else ""
        is_optional = self._usual("missingFileHandler").raw not in ("", "Error")
        for path in state.find(with_value(entry, prefix + entry.raw), is_optional):
            documents = state.documents(path, state.data(Release=self._release))
            file = state.repository.snapshot.open(path)
            if path.endswith(".gotmpl"):
                self._printed.append(start_of(path))
            elif not documents and file.has_which(("{{", "ENC[")):
                raise NotRenderedError("template", f"{path}, which is not plain YAML", entry)
            yield from (document.top for document in documents)

    def _patches(self) -> Iterator[tuple[Field, Field]]:
        for entry in self._listed("strategicMergePatches"):
            yield from ((top, top["target"]) for top in self._tops(entry))
        for entry in self._listed("jsonPatches"):
            yield from ((top["patch"], top["target"]) for top in self._tops(entry))
