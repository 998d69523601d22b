"""What Flux's Kustomization and HelmRelease share."""

from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.model.paths import join
from placement_lint.model.remote import Remote
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.deployers.fields import not_evaluated
from placement_lint.render.merging import Layered, merge

# Only these carry, in their own metadata, something that placement turns on.
_LABELLED = ("Namespace", "Node", "Pod")


class FluxObject(Deployer):
    @property
    def destination(self) -> str:
        """The cluster of its `kubeConfig`, named as Cluster API names it."""
        config = self.spec["kubeConfig"]
        name = config.at("secretRef.name").raw or config.at("configMapRef.name").raw
        return name.removesuffix("-kubeconfig")

    def source(self, reference: Field) -> Field:
        """The `spec` of the source object; absent if that is not in the repository."""
        found = self.named(reference, reference.document)
        return found.top["spec"] if found else reference["spec"]

    def in_source(self, path: Field, reference: Field) -> str | None:
        """As `locate` does it. The source object is sought only if the path is not here."""
        here = self.find(path) if path.raw.strip("./") else None
        if here:
            return here
        source = self.source(reference)
        for entry in source["include"].items():
            folder = join(".", entry["toPath"].raw or entry.at("repository.name").raw)
            if f"{join('.', path.raw)}/".startswith(f"{folder}/"):
                raise not_evaluated(source["include"])
        return self.locate(path, reference["name"].raw, source["url"].raw)

    def remote(self, path: Field, reference: Field, at: Field) -> Remote:
        """A path in a GitRepository, or the whole of an OCIRepository."""
        source = self.source(reference)
        url, ref = source["url"].text or "", source["ref"]
        # Each of these wins over those after it.
        order = ("commit", "digest", "name", "semver", "tag", "branch")
        version = next((ref[name].raw for name in order if ref[name]), "")
        if reference["kind"].raw == "OCIRepository":
            name = "" if url else reference["name"].raw
            return Remote.chart(url, name, version or "latest" if url else "", at)
        version = version.removeprefix("refs/heads/").removeprefix("refs/tags/")
        return Remote.git(url, version or "master", path.raw, at)

    def with_common_metadata(self, document: Document) -> Document:
        """Mirrors `SetCommonMetadata`, which leaves pod templates alone."""
        common = self.spec["commonMetadata"]
        if not common or document.kind not in _LABELLED:
            return document
        top = Layered(document.top)
        labelled = top.put(("metadata",), merge(top["metadata"], Layered(common)))
        return replace(document, root=labelled.node())
