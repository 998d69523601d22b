"""Flux's HelmRelease."""

from collections.abc import Iterator

from placement_lint.model.paths import parent
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.deployers.flux.config_maps import Data
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.refusal import NotRenderedError


class HelmRelease(Deployer):
    is_often_local = False

    def has_layers(self) -> bool:
        return bool(self.spec["valuesFrom"])

    def is_local(self) -> bool:
        try:
            return bool(self._chart_folder())
        except NotRenderedError:
            return True  # It is reported when the release is followed.

    def _chart_folder(self) -> str | None:
        template = self.spec.at("chart.spec")
        is_in_git = template.at("sourceRef.kind").raw == "GitRepository"
        return self.find(template["chart"]) if is_in_git else None

    def jobs(self) -> Iterator[Job]:
        spec, document = self.spec, self.document
        template, chart = spec.at("chart.spec"), self.chart(self._chart_folder())
        if chart is None and not spec["valuesFrom"].items():
            return
        values = Values.starting_at(spec["values"])
        for entry in template["valuesFiles"].items() if chart else ():
            if path := self.find(entry):
                self.catalog.add_values_file(values, path)
            elif not template["ignoreMissingValuesFiles"].boolean:
                values.missing.append(entry.raw)
        found = [self.data(reference) for reference in spec["valuesFrom"].items()]
        self._add_references_and_inline(values, found)
        target = spec["targetNamespace"].raw
        name = spec["releaseName"].raw or "-".join(filter(None, (target, document.name)))
        site = self.site(target or document.namespace, read=found)
        yield self.catalog.release(site, name, chart, values, tuple(self._post_renderers()))

    def _add_references_and_inline(self, values: Values, found: list[Data | None]) -> None:
        """An entry with a `targetPath` is stronger even than the inline values."""
        targeted = []
        for reference, data in zip(self.spec["valuesFrom"].items(), found, strict=True):
            layer = (data or {}).get(reference["valuesKey"].raw or "values.yaml")
            if layer is None:
                # A Secret is seldom in the repository, and seldom about placement.
                if reference["kind"].raw != "Secret" and not reference["optional"].boolean:
                    values.missing.append(f"ConfigMap {reference['name'].raw}")
            elif reference["targetPath"]:
                targeted.append((reference["targetPath"].raw, layer))
            else:
                values.add(layer)
        values.add(self.spec["values"])
        for name, layer in targeted:
            values.set(name, layer)

    def _post_renderers(self) -> Iterator[Kustomization]:
        at = self.written_at
        for renderer in self.spec["postRenderers"].items():
            patches = renderer.at("kustomize.patches")
            if patches.items() and not any(patch["path"] for patch in patches.items()):
                wrapper = Kustomization(at.span.path, parent(at.span.path), at)
                self.catalog.graph.fill(wrapper, {"patches": patches})
                yield wrapper
