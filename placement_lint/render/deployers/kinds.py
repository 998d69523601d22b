"""The one list of deployers. A module is imported only once its object or file has been met."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from placement_lint.model.document import Document

if TYPE_CHECKING:
    from placement_lint.render.deployers.deployer import Deployer
    from placement_lint.sources.scan import Scan


class Kind(NamedTuple):
    """The class `name` in `module`: for objects of that kind in `group`, or else for `files`.

    It is also shown the files with its `mark`. With `needs`, a file must have one of those words.
    """

    module: str
    name: str
    group: str = ""
    files: str = ""
    mark: str = ""
    needs: tuple[str, ...] = ()

    def paths_in(self, scan: "Scan") -> list[str]:
        named = filter(re.compile(self.files).search, scan.paths) if self.files else ()
        return sorted({*named, *scan.marked.get(self.mark, ())})

    def load(self) -> "type[Deployer]":
        module = import_module(f"placement_lint.render.deployers.{self.module}")
        return cast("type[Deployer]", getattr(module, self.name))


HELM_COMMANDS = ("helm install", "helm upgrade", "upgrade --install", "helm repo add")
HELMFILES = r"helmfile[^/]*(?:/[^/]+)?\.ya?ml(?:\.gotmpl)?$"
_SCRIPTS = (
    r"(?:\.(?:bash|mk|sh)|Makefile|[Jj]ustfile|README\.md"
    r"|(?:\.github/workflows/[^/]+|\.gitlab-ci|\.circleci/config|Taskfile|pipelines?)\.ya?ml)$"
)
DEPLOYERS = (
    Kind("argo.application", "Application", "argoproj.io"),
    Kind("argo.application_set", "ApplicationSet", "argoproj.io"),
    Kind("fleet", "Bundle", files=r"(?:^|/)fleet\.ya?ml$"),
    Kind("flux.helm_operator", "HelmRelease", "helm.fluxcd.io"),
    Kind("flux.helm_release", "HelmRelease", "helm.toolkit.fluxcd.io"),
    Kind("flux.kustomization", "Kustomization", "kustomize.toolkit.fluxcd.io"),
    Kind("helmfile.helmfile", "Helmfile", files=HELMFILES, mark="\nreleases:"),
    Kind("k3s", "HelmChart", "helm.cattle.io"),
    Kind("scripts.script", "Script", files=_SCRIPTS, needs=HELM_COMMANDS),
    Kind("terraform.deployer", "Terraform", files=r"\.(?:tf|tofu)(?:\.json)?$"),
)
_OBJECTS = {(kind.group, kind.name): kind for kind in DEPLOYERS if kind.group}
# By these the scan knows what to parse. Every kustomization file has the kind of Flux's object.
KINDS = tuple(name for _, name in _OBJECTS if name != "Kustomization")
WORDS = tuple(group for group, name in _OBJECTS if name not in KINDS)
DEPLOYER_MARKS = tuple(kind.mark for kind in DEPLOYERS if kind.mark)


def kind_of(document: Document) -> Kind | None:
    return _OBJECTS.get((document.group, document.kind))
