"""The HelmChart of k3s and RKE2, as their helm-controller installs it."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.remote import Remote
from placement_lint.render.deployers import charts
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values
from placement_lint.render.refusal import NotRenderedError

_SPEC = Fields(
    evaluated="""chart chartContent repo set targetNamespace values valuesContent valuesSecrets
    version""",
    harmless="""authPassCredentials authSecret backOffLimit bootstrap createNamespace
    dockerRegistrySecret driver failurePolicy forceConflicts helmVersion insecureSkipTLSVerify
    jobImage plainHTTP podSecurityContext repoCA repoCAConfigMap securityContext serverSide
    takeOwnership timeout""",
)


class HelmChart(Deployer):
    is_often_local = False

    def is_local(self) -> bool:
        return False

    def has_layers(self) -> bool:
        layers = [spec[name] for spec in self._specs() for name in ("values", "valuesContent")]
        return sum(map(bool, layers)) > 1 or bool(self.spec["set"] or self.spec["valuesSecrets"])

    def _specs(self) -> list[Field]:
        """Its own, and then that of the HelmChartConfig of its name."""
        own = self.document
        configs = self.catalog.objects.marked(["HelmChartConfig"], own.name, self.outputs)
        named = [c for c in configs if (c.name, c.namespace) == (own.name, own.namespace)]
        return [self.spec, *(config.top["spec"] for config in named if len(named) == 1)]

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        spec, specs = self.spec, self._specs()
        values, doubts = Values.starting_at(spec), [*_SPEC.doubts(spec)]
        for layers in specs:
            for layer in filter(None, (layers["valuesContent"], layers["values"])):
                doubts += charts.add_layer(values, layer, layer.dotted, layer)
            for secret in layers["valuesSecrets"].items():
                doubts.append(
                    Doubt(charts.not_here(f"Secret {secret['name'].raw}", secret), values)
                )
        for name, value in sorted(spec["set"].entries().items()):
            is_typed = value.integer is not None or value.raw.lower() in ("true", "false", "null")
            values.set(name, value, typed=is_typed)
        chart, remote = spec["chart"], None
        if content := spec["chartContent"]:
            yield NotRenderedError("not-evaluated", "a chart in `chartContent`", content)
        elif "://" in chart.raw:
            remote = Remote.chart(chart.raw, "", spec["version"].raw, chart)
        elif chart:
            name = chart.raw.rpartition("/")[2]
            remote = Remote.chart(spec["repo"].raw, name, spec["version"].raw, chart)
        site = self.site(spec["targetNamespace"].raw or self.document.namespace, read=specs[1:])
        release = self.catalog.release(site, self.document.name, None, values, remote=remote)
        yield Deployed(release, doubts)
