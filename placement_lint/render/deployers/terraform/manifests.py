"""The objects that Terraform applies as they are: manifests, and typed resources."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import Mapping
from placement_lint.render.deployers.terraform import typed
from placement_lint.render.deployers.terraform.resource import Deployable
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Site
from placement_lint.terraform.environment import Query

MANIFESTS = Query(frozenset({"kubectl_manifest", "kubernetes_manifest"}))


class Objects(Job):
    """Those that are applied as Terraform makes them."""

    files = frozenset()

    def __init__(self, site: Site, documents: Iterable[Document]) -> None:
        self.site = site
        self.entry = site.entry_points[-1]
        self._documents = list(documents)

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        return lambda: Output([*self._documents])


def objects_of(deployable: Deployable) -> list[Document]:
    """Raises `NotRenderedError`."""
    arguments, kind = deployable.arguments, deployable.resource.type
    if kind == "kubectl_manifest":
        documents = deployable.documents_in(arguments["yaml_body"])[:1]
        return [_in_namespace(d, arguments["override_namespace"]) for d in documents]
    if kind != "kubernetes_manifest":
        root = typed.object_of(kind, arguments)
        # What is known of a text with unknown parts counts.
        return [deployable.document(deployable.printable(root) if "config_map" in kind else root)]
    manifest = arguments["manifest"]
    if manifest.unknown:
        raise deployable.why_unknown(manifest)
    return [deployable.document(deployable.printable(manifest.node))] if manifest.node else []


def _in_namespace(document: Document, namespace: Field) -> Document:
    root, metadata = document.root, document.top["metadata"]
    own, name = metadata.node, namespace.node
    if not (namespace and name and isinstance(root, Mapping) and isinstance(own, Mapping)):
        return document
    moved = own.with_entries(own.entries | {"namespace": (namespace.head, name)})
    entries = root.entries | {"metadata": (metadata.head, moved)}
    return replace(document, root=root.with_entries(entries))
