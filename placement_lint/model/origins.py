"""How a document comes to be deployed."""

from typing import NamedTuple

from placement_lint.model.document import Document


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


class TerraformTarget(NamedTuple):
    """Where Terraform deploys something. As a string, it is an origin's `destination`."""

    folder: str
    environment: str
    cluster: str
    """The address of the resource that the provider connects to, a cluster's name, or empty."""

    def __str__(self) -> str:
        return "\n".join(self)


def terraform_target(document: Document) -> TerraformTarget | None:
    parts = destination(document).split("\n")
    return TerraformTarget(*parts) if len(parts) == len(TerraformTarget._fields) else None


def rendering_of(document: Document) -> str:
    """Its overlay or environment as reports name it, or the empty string."""
    origin = document.outermost.origin
    return origin.label if origin else ""
