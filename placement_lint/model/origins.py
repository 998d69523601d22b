"""How a document comes to be deployed."""

from typing import Self

from placement_lint.model.document import Document
from placement_lint.model.options import TerraformChoice


def deploying_files(document: Document) -> tuple[str, ...]:
    """The files by which a document reaches a cluster: those that render it, or its own."""
    origin = document.outermost.origin
    return origin.entry_points if origin else (document.path,)


def destination(document: Document) -> str:
    """The cluster that Argo CD sends a document to, by name; else the empty string."""
    outer = document.outermost
    return outer.origin.destination if outer.origin else outer.top.at("spec.destination.name").raw


def inputs_of(document: Document) -> set[str]:
    """The files that had a say in a rendered document; none for one that is as it was written."""
    outer = document.outermost
    return outer.origin.inputs(outer) if outer.origin else set()


class TerraformTarget(str):
    """The `destination` of what Terraform makes: an environment of a root module, and a cluster.

    `cluster` is the address of the resource that makes the cluster, else its name, else empty.
    """

    folder: str
    environment: str
    choice: TerraformChoice
    cluster: str

    def __new__(cls, folder: str, environment: str, choice: TerraformChoice, cluster: str) -> Self:
        target = super().__new__(cls, f"{folder}:{environment}:{cluster}")
        target.folder, target.environment = folder, environment
        target.choice, target.cluster = choice, cluster
        return target


def terraform_target(document: Document) -> TerraformTarget | None:
    origin = document.outermost.origin
    return origin.destination if origin and type(origin.destination) is TerraformTarget else None


def rendering_of(document: Document) -> str:
    """Its overlay or environment as reports name it, or the empty string."""
    origin = document.outermost.origin
    return origin.label if origin else ""
