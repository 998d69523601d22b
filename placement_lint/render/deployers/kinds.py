"""Tells the deploying objects apart."""

from collections.abc import Callable, Iterator

from placement_lint.model.document import Document
from placement_lint.render.deployers import argo, flux, helmfile
from placement_lint.render.deployers.context import Deployer
from placement_lint.render.job import Job

_Reader = Callable[[Deployer], Iterator[Job]]
_READERS: dict[tuple[str, str], _Reader] = {
    ("argoproj.io", "Application"): argo.application,
    ("helm.toolkit.fluxcd.io", "HelmRelease"): flux.helm_release,
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): flux.kustomization,
}


def reader_of(document: Document) -> _Reader | None:
    """What gives the jobs that a document asks for, if it deploys anything."""
    if not document.kind and document.origin is None and document.top["releases"].is_list:
        return helmfile.releases
    return _READERS.get((document.group, document.kind))
