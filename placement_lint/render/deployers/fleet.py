"""A bundle of Rancher's Fleet that installs a chart, once for each customization."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.paths import parent
from placement_lint.model.remote import Remote
from placement_lint.render.deployers import charts
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.values import Values
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site

_HELM = Fields(
    evaluated="chart releaseName repo values valuesFiles valuesFrom version",
    harmless="""atomic disableDNS disableDependencyUpdate disablePreProcess force maxHistory
    skipSchemaValidation takeOwnership timeoutSeconds waitForJobs""",
    unevaluated="templateValues",
)


class Bundle(Deployer):
    """One of plain manifests or of a kustomization is checked like any other folder."""

    def has_layers(self) -> bool:
        return True

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        top = self.document.top
        targets = [t for t in top["targetCustomizations"].items() if not t["doNotDeploy"].boolean]
        for layers in [[top, target] for target in targets] or [[top]]:
            try:
                yield from self._release(layers)
            except NotRenderedError as refusal:
                yield refusal

    def _release(self, layers: list[Field]) -> Iterator[Deployed]:
        """Mirrors `options.Merge`."""

        def last(dotted: str) -> Field:
            found = (layer.at(dotted) for layer in reversed(layers))
            return next(filter(None, found), layers[0].at(dotted))

        path = self.document.path
        chart, remote = self._chart(last("helm.chart"), last("helm.repo"), last("helm.version"))
        if not (chart or remote):
            return
        values = Values.starting_at(layers[0]["helm"])
        doubts = [doubt for layer in layers for doubt in self._add(values, layer["helm"])]
        for entry in (entry for layer in layers for entry in layer.at("helm.valuesFrom").items()):
            doubts.append(Doubt(charts.not_here("a ConfigMap or Secret", entry), values))
        doubts += (Doubt(not_evaluated(at)) for at in map(last, ("kustomize", "yaml")) if at.data)
        name = last("helm.releaseName").text or parent(path).rpartition("/")[2]
        target = layers[-1]["name"].raw if layers[1:] else ""
        namespace = (last("namespace") or last("defaultNamespace")).text or ""
        via = f"{path} for {target}" if target else path
        site = Site(f"release {name}", (path,), last("clusterName").raw, namespace, via)
        yield Deployed(self.catalog.release(site, name, chart, values, remote=remote), doubts)

    def _chart(self, at: Field, repo: Field, version: Field) -> tuple[Chart | None, Remote | None]:
        if git := charts.from_go_getter(at.raw, at):
            return None, git
        if "://" in at.raw:
            return None, Remote.chart(at.raw, "", version.raw, at)
        if repo.raw:
            return None, Remote.chart(repo.raw, at.raw, version.raw, at or repo)
        return self.chart(self._beside(at, at.raw or ".")), None

    def _beside(self, at: Field, name: str) -> str | None:
        return self.catalog.repository.resolve(parent(self.document.path), name, at)

    def _add(self, values: Values, helm: Field) -> Iterator[Doubt]:
        """Unlike in other deployers, the files beat the inline values."""
        yield from _HELM.doubts(helm)
        values.add(helm["values"])
        for entry in helm["valuesFiles"].items():
            if path := self._beside(entry, entry.raw):
                yield from charts.add_file(values, path, entry, self.catalog)
            else:
                values.missing.append(entry.raw)
