"""One environment of a root module, with all that it deploys to Kubernetes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from placement_lint.model.document import Field
from placement_lint.model.tree import Span
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.terraform import release, typed
from placement_lint.render.deployers.terraform.manifests import MANIFESTS, Objects, objects_of
from placement_lint.render.deployers.terraform.origin import Files
from placement_lint.render.deployers.terraform.resource import Deployable, refusal_for
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site
from placement_lint.sources.documents import place
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.values import Unknown

_QUERY = Query(MANIFESTS.types.union({"aws_eks_addon", "helm_release"}, typed.TYPES))
_HOLDS_NO_POD = re.compile(r"\bkubernetes_(?:config_map|persistent_volume_claim)\w*\.")


@dataclass(eq=False)
class Terraform(Deployer):
    environment: Environment = field(kw_only=True)
    files: Files = field(kw_only=True)

    @classmethod
    def in_files(cls, paths: list[str], catalog: Catalog) -> Iterable[Self]:
        files = Files(catalog.repository.snapshot)
        for environment in catalog.terraform.environments(_QUERY) if catalog.terraform else ():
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
            if not _HOLDS_NO_POD.search(address):
                yield refusal_for(unknown, address or "a resource")
        for broken in found.broken:
            # A block that lost only an attribute is still there, and speaks for itself.
            header = re.findall(r"[\w-]+", broken.text.partition("{")[0])[1:]
            if not any(list(one.instance.block.labels) == header for one in found.resources):
                yield refusal_for(Unknown(broken.span, "it cannot be parsed"), ".".join(header[:2]))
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
            documents = objects_of(deployable)
            self.catalog.objects.made += documents
            consumed = [file for d in documents for file in deployable.stood_for(d)]
            yield Deployed(Objects(deployable.site(), documents), consumed=consumed)
