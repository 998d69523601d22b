"""Flux's Kustomization and HelmRelease."""

from collections.abc import Iterator

from placement_lint.model.paths import parent
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.context import Deployer
from placement_lint.render.deployers.substitution import Variables
from placement_lint.render.helm.values import Values
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build
from placement_lint.render.kustomize.graph import Kustomization

_BOOTSTRAP_SOURCE = "flux-system"


def kustomization(deployer: Deployer) -> Iterator[Job]:
    spec, repository = deployer.spec, deployer.tree.repository
    path, source = spec["path"], spec["sourceRef"]
    if path.raw.strip("./") or path.unknown:
        folder = deployer.find(path)
    else:  # Every repository has a top, so only the source's name can show that it is this one.
        folder = deployer.find(path, ".") if source["name"].raw == _BOOTSTRAP_SOURCE else None
    if folder is None or source["kind"].raw == "Bucket" or not repository.is_folder(folder):
        return
    settings = {name: spec[name] for name in ("components", "patches", "namePrefix", "nameSuffix")}
    wrapper = folders.wrap(deployer, folder, settings | {"namespace": spec["targetNamespace"]})
    own = deployer.tree.graph.load(folder)
    variables = _variables(deployer)
    site = deployer.site("").deploying(folder, own.path if own else None)
    yield Build(site, wrapper, repository, variables.substitute if variables else str)


def _variables(deployer: Deployer) -> Variables | None:
    post_build = deployer.spec["postBuild"]
    found = [deployer.data(reference) for reference in post_build["substituteFrom"].items()]
    layers = [*(data or {} for data in found), post_build["substitute"].entries()]
    values = {name: at.raw.replace("\n", "") for layer in layers for name, at in layer.items()}
    if not values and not found and post_build["substituteStrategy"].raw != "Always":
        return None
    return Variables(values, complete=None not in found)


def helm_release(deployer: Deployer) -> Iterator[Job]:
    spec, document = deployer.spec, deployer.document
    template = spec.at("chart.spec")
    is_in_git = template.at("sourceRef.kind").raw == "GitRepository"
    chart = deployer.chart(deployer.find(template["chart"])) if is_in_git else None
    if chart is None and not spec["valuesFrom"].items():
        return
    values = Values.starting_at(spec["values"])
    for entry in template["valuesFiles"].items() if chart else ():
        if path := deployer.find(entry):
            deployer.tree.add_values_file(values, path)
        elif not template["ignoreMissingValuesFiles"].boolean:
            values.missing.append(entry.raw)
    _add_references_and_inline(deployer, values)
    target = spec["targetNamespace"].raw
    name = spec["releaseName"].raw or "-".join(filter(None, (target, document.name)))
    site = deployer.site(target or document.namespace)
    yield deployer.tree.release(site, name, chart, values, tuple(_post_renderers(deployer)))


def _add_references_and_inline(deployer: Deployer, values: Values) -> None:
    """An entry with a `targetPath` is stronger even than the inline values."""
    targeted = []
    for reference in deployer.spec["valuesFrom"].items():
        data = deployer.data(reference) or {}
        layer = data.get(reference["valuesKey"].raw or "values.yaml")
        if layer is None:
            # A Secret is seldom in the repository, and seldom about placement.
            if reference["kind"].raw != "Secret" and not reference["optional"].boolean:
                values.missing.append(f"ConfigMap {reference['name'].raw}")
        elif reference["targetPath"]:
            targeted.append((reference["targetPath"].raw, layer))
        else:
            values.add(layer)
    values.add(deployer.spec["values"])
    for name, layer in targeted:
        values.set(name, layer)


def _post_renderers(deployer: Deployer) -> Iterator[Kustomization]:
    at = deployer.written_at
    for renderer in deployer.spec["postRenderers"].items():
        patches = renderer.at("kustomize.patches")
        if patches.items() and not any(patch["path"] for patch in patches.items()):
            wrapper = Kustomization(at.span.path, parent(at.span.path), at)
            deployer.tree.graph.fill(wrapper, {"patches": patches})
            yield wrapper
