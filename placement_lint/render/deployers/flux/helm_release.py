"""Flux's HelmRelease, as source-controller and helm-controller install it."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import download_of
from placement_lint.model.remote import Remote
from placement_lint.render.deployers import charts
from placement_lint.render.deployers.assembling import with_value
from placement_lint.render.deployers.deployer import Deployed
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.deployers.flux.common import FluxObject
from placement_lint.render.deployers.templating.data import UNKNOWN
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.values import Values, route_of
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.merging import Layered, Route
from placement_lint.render.refusal import NotRenderedError

_SPEC = Fields(
    evaluated="""chart chartRef commonMetadata install kubeConfig postRenderers postRenderStrategy
    releaseName targetNamespace upgrade values valuesFrom""",
    harmless="""dependsOn driftDetection healthCheckExprs interval maxHistory persistentClient
    rollback serviceAccountName storageNamespace suspend test timeout uninstall waitStrategy""",
)
_CHART = Fields(
    evaluated="chart ignoreMissingValuesFiles sourceRef valuesFile valuesFiles version",
    harmless="interval reconcileStrategy suspend verify",
)
_ACTION = Fields(
    evaluated="disableHooks preserveValues",
    harmless="""chartNameChangeStrategy cleanupOnFail crds createNamespace disableOpenAPIValidation
    disableSchemaValidation disableTakeOwnership disableWait disableWaitForJobs force remediation
    replace serverSideApply skipCRDs strategy timeout""",
)
_REFERENCE = Fields("kind literal name optional targetPath valuesKey")
_POST_RENDERER = Fields("kustomize")
_KUSTOMIZE = Fields("patches patchesJson6902 patchesStrategicMerge", harmless="images")
_LONGEST_NAME = 53


class HelmRelease(FluxObject):
    is_often_local = False

    def paths(self) -> list[tuple[str, Field]]:
        template = self.spec.at("chart.spec")
        is_in_git = template.at("sourceRef.kind").raw == "GitRepository"
        return [(template.at("sourceRef.name").raw, template["chart"])] if is_in_git else []

    def has_layers(self) -> bool:
        return bool(self.spec["valuesFrom"])

    def is_local(self) -> bool:
        return self.spec.at("chartRef.kind").raw == "HelmChart" or any(
            self.sources_with_a_path_here()
        )

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        spec, reference = self.spec, self.spec["chartRef"]
        is_referred = reference["kind"].raw == "HelmChart"
        template = self.source(reference) if is_referred else spec.at("chart.spec")
        chart = remote = None
        try:
            chart, remote = self._chart(template)
        except NotRenderedError as refusal:
            yield refusal
        values = Values.starting_at(spec["values"])
        chart = chart or self.downloaded(remote)
        chart = chart and self._with_values_files(chart, template, values)
        from_files = values.merged
        doubts = [*self._add_layers(values), *self._unfollowed(template, chart)]
        values.merged = _without_deleted(values.merged, from_files)
        found = map(self.data, spec["valuesFrom"].items())
        source = self.source(reference) if reference["kind"].raw == "OCIRepository" else template
        read = [*(at for data in found if data for at in data.values()), *filter(None, [source])]
        namespace = spec["targetNamespace"].raw or self.document.namespace
        site = self.site(namespace, self.destination, read=read)
        renderers = tuple(self._post_renderers())
        release = self.catalog.release(site, self._name(), chart, values, renderers, remote)
        yield Deployed(release, doubts, self._as_applied)

    def _name(self) -> str:
        """Mirrors `GetReleaseName` and `ShortenName`."""
        parts = (self.spec["targetNamespace"].raw, self.document.name)
        name = self.spec["releaseName"].raw or "-".join(filter(None, parts))
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
        return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 13]}-{digest}"

    def _chart(self, template: Field) -> tuple[Chart | None, Remote | None]:
        """`template` is the `spec` of a HelmChart, or of the template for one."""
        path = template["chart"]
        reference = template["sourceRef"] if template else self.spec["chartRef"]
        at = path if path and template.document is self.document else self.spec.at("chartRef.name")
        match reference["kind"].raw:
            case "GitRepository":
                folder = self.in_source(path, reference)
                if folder is None:
                    return None, self.remote(path, reference, at)
                if chart := self.chart(folder):
                    return chart, None
                raise NotRenderedError("missing-file", f"no Chart.yaml in {folder}", path)
            case "OCIRepository":
                return None, self.remote(path, reference, at)
            case "HelmRepository" | "HelmChart":
                url = self.source(reference)["url"].text or ""
                name = path.raw or reference["name"].raw
                return None, Remote.chart(url, name, template["version"].raw, at)
            case "":  # A patch, or a base that overlays complete.
                return None, None
            case kind:
                raise NotRenderedError("remote-chart", f"a chart in a {kind}", at)

    def _with_values_files(self, chart: Chart, template: Field, values: Values) -> Chart:
        """They take the place of the chart's own values.yaml, which counts only if it is listed."""
        resolve, top = self.catalog.repository.resolve, download_of(chart.folder)
        if top and template.at("sourceRef.kind").raw != "GitRepository":
            top = chart.folder
        for entry in filter(None, (template["valuesFile"], *template["valuesFiles"].items())):
            name = entry.raw.lstrip("/")
            if path := resolve(top, name, entry) if top else self.find(entry):
                self.catalog.add_values_file(values, path)
            elif not template["ignoreMissingValuesFiles"].boolean:
                values.missing.append(entry.raw)
        own = chart.files.get("values.yaml")
        if not (own and values.files):
            return chart
        return replace(chart, files=chart.files | {"values.yaml": own._replace(read=bytes)})

    def _add_layers(self, values: Values) -> Iterator[Doubt]:
        """Mirrors `ChartValuesFromReferences`."""
        inline, late, is_first = Layered(self.spec["values"]), [], True
        if (preserved := self.spec.at("upgrade.preserveValues")).boolean:
            yield Doubt(not_evaluated(preserved), values)
        for reference in self.spec["valuesFrom"].items():
            yield from _REFERENCE.doubts(reference)
            title = f"{reference['kind'].raw} {reference['name'].raw}"
            layer = (self.data(reference) or {}).get(reference["valuesKey"].raw or "values.yaml")
            if layer is None and reference["optional"].boolean:
                continue
            if target := reference["targetPath"].raw:
                entry = (target, layer or with_value(reference["name"], str(UNKNOWN)), reference)
                if _edits_inline(route_of(target), inline, values.merged if is_first else inline):
                    late.append(entry)
                else:
                    _set(values, *entry)
                is_first = False
            elif layer is None:
                yield Doubt(charts.not_here(title, reference), values)
            else:
                yield from charts.add_layer(values, layer, title, reference)
        values.add(self.spec["values"])
        for entry in late:
            _set(values, *entry)

    def _unfollowed(self, template: Field, chart: Chart | None) -> Iterator[Doubt]:
        spec = self.spec
        tables = [(_SPEC, spec), (_CHART, template)]
        tables += ((_ACTION, spec[action]) for action in ("install", "upgrade"))
        for renderer in spec["postRenderers"].items():
            tables += [(_POST_RENDERER, renderer), (_KUSTOMIZE, renderer["kustomize"])]
        yield from (doubt for table, mapping in tables for doubt in table.doubts(mapping))
        strategy = spec["postRenderStrategy"]
        texts = chart.templates.values() if chart and spec["postRenderers"] else ()
        if strategy.raw == "nohooks" and any(charts.HOOK in text for text in texts):
            yield Doubt(not_evaluated(strategy))

    def _post_renderers(self) -> Iterator[Kustomization]:
        for renderer in self.spec["postRenderers"].items():
            options = renderer["kustomize"]
            targeted = (*options["patches"].items(), *options["patchesJson6902"].items())
            patches = [(body, body["target"]) for body in options["patchesStrategicMerge"].items()]
            patches += ((entry["patch"], entry["target"]) for entry in targeted)
            yield from charts.patching(self.written_at, patches)

    def _as_applied(self, document: Document) -> Document | None:
        is_off = all(self.spec[action]["disableHooks"].boolean for action in ("install", "upgrade"))
        return None if is_off and charts.is_hook(document) else self.with_common_metadata(document)


def _edits_inline(route: Route, inline: Layered, earlier: Layered) -> bool:
    """A `targetPath` beats the inline values only where Flux's merge has not copied them."""
    lists = (route[:depth] for depth, step in enumerate(route) if isinstance(step, int))
    is_copied = not route[:-1] or route[:-1] in dict(earlier.walk())
    is_shared = inline.at(route[:-1]).is_mapping and not is_copied
    return is_shared or any(inline.at(holder).is_list for holder in lists)


def _set(values: Values, target: str, layer: Field, reference: Field) -> None:
    """Mirrors `ReplacePathValue`: quotes make it a string."""
    text = layer.raw
    if reference["literal"].boolean:
        values.set(target, layer, typed=False, literal=True)
    elif text[:1] in ("'", '"') and text.endswith(text[0]):
        values.set(target, with_value(layer, text.strip("'\"")), typed=False)
    else:
        values.set(target, layer)


def _without_deleted(value: Layered, defaults: Layered) -> Layered:
    """A null deletes a default. Helm cannot do that for those that it gets as values."""
    if not (value.is_mapping and defaults.is_mapping):
        return value
    weaker = defaults.entries()
    kept = {
        name: _without_deleted(entry, weaker[name]) if name in weaker else entry
        for name, entry in value.entries().items()
        if entry or name not in weaker
    }
    return replace(value, parts=kept)
