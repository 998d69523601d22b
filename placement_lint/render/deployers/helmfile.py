"""The literal `releases` of a helmfile. Its templates and environments are not evaluated."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.paths import parent
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.tracing import Site


class Helmfile(Deployer):
    def has_layers(self) -> bool:
        return True

    def jobs(self) -> Iterator[Job]:
        catalog, path, resolve = self.catalog, self.document.path, self.catalog.repository.resolve

        def beside(entry: Field) -> str | None:
            return resolve(parent(path), entry.text, entry) if entry.text else None

        for release in self.document.top["releases"].items() if not self.document.kind else ():
            name = release["name"].text
            if not name or release["installed"].boolean is False:
                continue
            values = Values.starting_at(release["values"])
            for layer in release["values"].items():
                if layer.is_mapping:
                    values.add(layer)
                elif (file := beside(layer)) and not file.endswith(".gotmpl"):
                    catalog.add_values_file(values, file)
                else:
                    values.missing.append(layer.raw or "behind a template")
            for entry in release["set"].items():
                values.set(entry["name"].raw, entry["value"])
            site = Site(f"release {name}", (path,), "", release["namespace"].text or "", path)
            yield catalog.release(site, name, self.chart(beside(release["chart"])), values)
