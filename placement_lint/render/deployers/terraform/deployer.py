"""One environment of a root module, with all that it deploys to Kubernetes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Mapping, Span
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.terraform import release, typed
from placement_lint.render.deployers.terraform.origin import Files
from placement_lint.render.deployers.terraform.resource import Deployable, Objects, refusal_for
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site
from placement_lint.sources.documents import place
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.project import Project

_QUERY = Query(
    frozenset(
        {"aws_eks_addon", "helm_release", "kubectl_manifest", "kubernetes_manifest", *typed.TYPES}
    )
)


@dataclass(eq=False)
class Terraform(Deployer):
    environment: Environment = field(kw_only=True)
    files: Files = field(kw_only=True)

    @classmethod
    def in_files(cls, paths: list[str], catalog: Catalog) -> Iterable[Self]:
        snapshot = catalog.repository.snapshot
        project = Project(snapshot, snapshot.root, catalog.repository.scan.paths)
        files = Files(snapshot)
        for environment in project.environments(_QUERY):
            folder = place(Span(environment.folder, 1, 1, 1, 1)).document
            yield cls(folder, catalog, environment=environment, files=files)

    def has_layers(self) -> bool:
        return True

    def site(
        self, namespace: str, destination: str = "", via: str = "", read: Iterable[Field] = ()
    ) -> Site:
        environment = self.environment
        return Site(
            environment.label, environment.entry_points, inputs=frozenset(environment.files)
        )

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        found = self.environment.find(_QUERY)
        for address, unknown in found.undecided:
            yield refusal_for(unknown, address or "a resource")
        for resource in found.resources:
            try:
                yield from self._jobs_of(Deployable(resource, self.files))
            except NotRenderedError as refusal:
                yield refusal

    def _jobs_of(self, deployable: Deployable) -> Iterator[Deployed | NotRenderedError]:
        arguments = deployable.arguments
        if arguments.unknown:
            raise deployable.why_unknown(arguments)
        if deployable.resource.type == "helm_release":
            yield from release.helm_release(deployable, self.catalog)
        elif deployable.resource.type == "aws_eks_addon":
            yield from release.eks_addon(deployable, self.catalog)
        else:
            documents = _objects(deployable)
            consumed = [file for d in documents for file in deployable.stood_for(d)]
            yield Deployed(Objects(deployable.site(), documents), consumed=consumed)


def _objects(deployable: Deployable) -> list[Document]:
    arguments, kind = deployable.arguments, deployable.resource.type
    if kind == "kubectl_manifest":
        documents = deployable.documents_in(arguments["yaml_body"])[:1]
        return [_in_namespace(d, arguments["override_namespace"]) for d in documents]
    if kind != "kubernetes_manifest":
        return [deployable.document(typed.object_of(kind, arguments))]
    manifest = arguments["manifest"]
    if manifest.unknown:
        raise deployable.why_unknown(manifest)
    return [deployable.document(deployable.printable(manifest.node))] if manifest.node else []


def _in_namespace(document: Document, namespace: Field) -> Document:
    root, metadata = document.root, document.top["metadata"]
    own = metadata.node
    if not (
        namespace and namespace.node and isinstance(root, Mapping) and isinstance(own, Mapping)
    ):
        return document
    moved = replace(own, entries=own.entries | {"namespace": (namespace.head, namespace.node)})
    entries = root.entries | {"metadata": (metadata.head, moved)}
    return replace(document, root=replace(root, entries=entries))
