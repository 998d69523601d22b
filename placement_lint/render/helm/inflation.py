"""One entry of a kustomization's `helmCharts`, as its HelmChartInflationGenerator reads it."""

from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.paths import join
from placement_lint.model.remote import Remote
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.loading import Charts
from placement_lint.render.helm.values import Values
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository


class Inflation(NamedTuple):
    kustomization: Kustomization
    entry: Field
    repository: Repository

    @property
    def remote(self) -> Remote:
        entry = self.entry
        version = entry["version"].raw or (">0.0.0-0" if entry["devel"].boolean else "")
        return Remote.chart(entry["repo"].raw, entry["name"].raw, version, entry["name"])

    def local_chart(self, charts: Charts) -> Chart | None:
        """Kustomize pulls a chart only if `chartHome` lacks it. Raises `NotRenderedError`."""
        entry, name = self.entry, self.entry["name"].raw
        home = self.kustomization.top.at("helmGlobals.chartHome").raw or "charts"
        if entry["version"] and entry["repo"]:
            home = join(home, f"{name}-{entry['version'].raw}")
        folder = self.repository.resolve(self.kustomization.folder, join(home, name), entry["name"])
        if folder and charts.is_chart(folder, entry):
            return charts.load(folder)
        if not entry["repo"]:
            raise NotRenderedError("missing-file", f"missing chart {join(home, name)}", entry)
        return None

    def values(self, chart: Chart | None) -> Values:
        entry, values = self.entry, Values.starting_at(self.entry["valuesInline"])
        inline, mode = entry["valuesInline"], entry["valuesMerge"].raw
        if mode == "merge":
            values.add(inline)
        if entry["valuesFile"] and not (mode == "replace" and inline.entries()):
            self._add_file(values, entry["valuesFile"])
        elif mode == "merge" and chart and "values.yaml" in chart.files:
            self._add(values, chart.files["values.yaml"].path)
        if mode != "merge":
            values.add(inline)
        for name in entry["additionalValuesFiles"].items():
            self._add_file(values, name)
        return values

    def _add_file(self, values: Values, name: Field) -> None:
        if "://" in name.raw:
            self._add(values, self.repository.remotes.path(Remote.file(name.raw, name), "file"))
        elif path := self.repository.resolve(self.kustomization.folder, name.raw, name):
            self._add(values, path)
        else:
            raise NotRenderedError("missing-file", f"missing values {name.raw}", name)

    def _add(self, values: Values, path: str) -> None:
        values.add_file(self.repository.snapshot.open(path))
