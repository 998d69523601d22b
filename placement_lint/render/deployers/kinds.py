"""The one list of deployers. A module is imported only once its object or file has been met."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from placement_lint.model.document import Document

if TYPE_CHECKING:
    from placement_lint.render.deployers.deployer import Deployer


class Kind(NamedTuple):
    """The class `name` in `module`: for objects of that kind in `group`, or else for `files`."""

    module: str
    name: str
    group: str = ""
    files: str = ""

    def load(self) -> "type[Deployer]":
        module = import_module(f"placement_lint.render.deployers.{self.module}")
        return cast("type[Deployer]", getattr(module, self.name))


DEPLOYERS = (
    Kind("argo.application", "Application", "argoproj.io"),
    Kind("argo.application_set", "ApplicationSet", "argoproj.io"),
    Kind("flux.helm_release", "HelmRelease", "helm.toolkit.fluxcd.io"),
    Kind("flux.kustomization", "Kustomization", "kustomize.toolkit.fluxcd.io"),
    Kind("helmfile.helmfile", "Helmfile", files=r"helmfile[^/]*(?:/[^/]+)?\.ya?ml(?:\.gotmpl)?$"),
    Kind("terraform.deployer", "Terraform", files=r"\.(?:tf|tofu)(?:\.json)?$"),
)
_OBJECTS = {(kind.group, kind.name): kind for kind in DEPLOYERS if kind.group}
# By these the scan knows what to parse. Every kustomization file has the kind of Flux's object.
KINDS = tuple(name for _, name in _OBJECTS if name != "Kustomization")
WORDS = tuple(group for group, name in _OBJECTS if name not in KINDS)


def kind_of(document: Document) -> Kind | None:
    return _OBJECTS.get((document.group, document.kind))
