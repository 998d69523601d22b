"""The HelmRelease of Flux 1, as its Helm Operator installs it."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.remote import Remote
from placement_lint.render.deployers import charts
from placement_lint.render.deployers.assembling import with_entries, with_value
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values

_SPEC = Fields(
    evaluated="chart releaseName targetNamespace values valuesFrom",
    harmless="""disableOpenAPIValidation forceUpgrade helmVersion maxHistory resetValues rollback
    skipCRDs test timeout wait""",
    unevaluated="valueFileSecrets",
)
_HOLDERS = {"configMapKeyRef": "ConfigMap", "secretKeyRef": "Secret"}


class HelmRelease(Deployer):
    is_often_local = False

    def paths(self) -> list[tuple[str, Field]]:
        source = self.spec["chart"]
        return [(source["git"].raw, source["path"])] if source["git"] else []

    def has_layers(self) -> bool:
        return bool(self.spec["valuesFrom"])

    def is_local(self) -> bool:
        return any(self.sources_with_a_path_here())

    def jobs(self) -> Iterator[Deployed]:
        spec, source = self.spec, self.spec["chart"]
        values, doubts = Values.starting_at(spec["values"]), [*_SPEC.doubts(spec)]
        for entry in spec["valuesFrom"].items():
            doubts += (doubt for one in entry.children() for doubt in self._add(values, one))
        values.add(spec["values"])
        chart = remote = None
        if url := source["git"].raw:
            if not (chart := self.chart(self.locate(source["path"], url))):
                remote = Remote.git(url, source["ref"].raw, source["path"].raw, source["path"])
        elif name := source["name"]:
            remote = Remote.chart(source["repository"].raw, name.raw, source["version"].raw, name)
        own = self.document.namespace or "default"
        target = spec["targetNamespace"].raw or own
        usual = "-".join((*dict.fromkeys((own, target)), self.document.name))
        release = self.catalog.release(
            self.site(target), spec["releaseName"].raw or usual, chart, values, remote=remote
        )
        yield Deployed(release, doubts)

    def _add(self, values: Values, reference: Field) -> Iterator[Doubt]:
        if not (kind := _HOLDERS.get(str(reference.name))):
            yield Doubt(not_evaluated(reference), values)
            return
        holder = with_entries(
            reference, reference.entries() | {"kind": with_value(reference, kind)}
        )
        title = f"{kind} {reference['name'].raw}"
        if layer := (self.data(holder) or {}).get(reference["key"].raw or "values.yaml"):
            yield from charts.add_layer(values, layer, title, reference)
        elif not reference["optional"].boolean:
            yield Doubt(charts.not_here(title, reference), values)
