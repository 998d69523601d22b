"""The literal `releases` of a helmfile. Its templates and environments are not evaluated."""

from collections.abc import Iterator

from placement_lint.model.document import Field
from placement_lint.model.paths import parent
from placement_lint.render.deployers.context import Deployer
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.tracing import Site


def releases(deployer: Deployer) -> Iterator[Job]:
    tree, path = deployer.tree, deployer.document.path

    def beside(entry: Field) -> str | None:
        return tree.repository.resolve(parent(path), entry.text, entry) if entry.text else None

    for release in deployer.document.top["releases"].items():
        name = release["name"].text
        if not name or release["installed"].boolean is False:
            continue
        values = Values.starting_at(release["values"])
        for layer in release["values"].items():
            if layer.is_mapping:
                values.add(layer)
            elif (file := beside(layer)) and not file.endswith(".gotmpl"):
                tree.add_values_file(values, file)
            else:
                values.missing.append(layer.raw or "behind a template")
        for entry in release["set"].items():
            values.set(entry["name"].raw, entry["value"])
        site = Site(f"release {name}", (path,), "", release["namespace"].text or "", path)
        yield tree.release(site, name, deployer.chart(beside(release["chart"])), values)
