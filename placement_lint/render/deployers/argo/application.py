"""Argo CD's Application."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from placement_lint.model.document import Document, Field, is_literal
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.argo.source import OVERRIDES, Source
from placement_lint.render.deployers.assembling import Given, with_value
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields
from placement_lint.render.job import Job
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.merging import Layered
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site

_SPEC = Fields(
    evaluated="destination source sourceHydrator sources syncPolicy",
    harmless="ignoreDifferences info project revisionHistoryLimit",
)
_HYDRATOR = Fields("drySource", harmless="hydrateTo syncSource")
_SYNC_POLICY = Fields(
    "managedNamespaceMetadata syncOptions", harmless="automated preserveResourcesOnDeletion retry"
)
_OF_A_BUILD = {"kustomize", "name", "path", "repoURL", "targetRevision"}
_READING_NO_FILE = {"commonAnnotations", "commonLabels", "images", "namePrefix", "nameSuffix"}
_OWN_CLUSTER = ("in-cluster", "https://kubernetes.default.svc")


def sources_of(spec: Field) -> list[Field]:
    dry = spec.at("sourceHydrator.drySource")
    return [dry] if dry.is_mapping else spec["sources"].items() or [spec["source"]]


def files_built(
    owner: Deployer, spec: Field, fill: Callable[[Field], Field] = lambda at: at
) -> set[str] | None:
    """The files of an Application that only builds kustomizations as they stand; else None."""
    if spec.at("syncPolicy.managedNamespaceMetadata"):
        return None
    files: set[str] = set()
    for source in sources_of(spec):
        if not (source["path"] and _only_builds(source)):
            return None
        try:
            folder = owner.locate(fill(source["path"]), fill(source["repoURL"]).raw)
            own = folder and _plain_kustomization(owner.catalog, folder)
        except NotRenderedError:  # A gap of the Application, which then reads nothing.
            continue
        if not own:
            return None
        files |= own.files
    return files


def _only_builds(source: Field) -> bool:
    options = source["kustomize"].entries().keys()
    return source.entries().keys() <= _OF_A_BUILD and options <= _READING_NO_FILE


def _plain_kustomization(catalog: Catalog, folder: str) -> Kustomization | None:
    own = catalog.graph.load(folder) if catalog.repository.is_folder(folder) else None
    names = catalog.repository.listing(folder) if own else ()
    return None if any(name.startswith(OVERRIDES) for name in names) else own


@dataclass(eq=False)
class Application(Deployer):
    chosen_by: tuple[str, ...] = ()
    """The files from which an ApplicationSet made it."""

    def paths(self) -> list[tuple[str, Field]]:
        return [(source["repoURL"].raw, source["path"]) for source in sources_of(self.spec)]

    def is_local(self) -> bool:
        return any(path for _, path in self.paths())

    def has_layers(self) -> bool:
        return any(source["helm"] for source in sources_of(self.spec))

    def outline(self) -> Deployed | None:
        files = files_built(self, self.spec)
        return self.outlined(files) if files else None

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        spec, site = self.spec, self._site()
        doubts = [*_SPEC.doubts(spec), *_HYDRATOR.doubts(spec["sourceHydrator"])]
        doubts += _SYNC_POLICY.doubts(spec["syncPolicy"])
        earlier: tuple[Job, ...] = ()
        metadata = spec.at("syncPolicy.managedNamespaceMetadata")
        if metadata.data and "CreateNamespace=true" in spec.at("syncPolicy.syncOptions").strings:
            earlier = (Given(site, self._namespace(metadata)),)
            yield Deployed(earlier[0])
        for written in filter(None, sources_of(spec)):
            source = Source(self, written, site)
            if job := source.job():
                yield Deployed(job, doubts + source.doubts, _unless_skipped, earlier)
                earlier += (job,)
            yield from source.gaps

    def _site(self) -> Site:
        destination, name = self.spec["destination"], self.document.name
        via = f"Application {name}" if is_literal(name) else ""
        cluster = destination["name"].raw or destination["server"].raw
        if cluster in _OWN_CLUSTER and self.within and self.within[-1].job.site.destination:
            cluster = ""  # Argo CD runs where this object was deployed to.
        site = self.site(destination["namespace"].text or "", cluster, via)
        return replace(site, entry_points=(*site.entry_points, *self.chosen_by))

    def _namespace(self, metadata: Field) -> Layered:
        """Its annotations can give every pod a selector and tolerations."""
        name = Layered(self.spec.at("destination.namespace"))
        entries = {
            "apiVersion": Layered(with_value(metadata, "v1")),
            "kind": Layered(with_value(metadata, "Namespace")),
            "metadata": Layered(metadata, Layered(metadata).entries() | {"name": name}),
        }
        return Layered(metadata, entries)


def _unless_skipped(document: Document) -> Document | None:
    hook = document.top.at("metadata.annotations")["argocd.argoproj.io/hook"]
    return None if hook.raw == "Skip" else document
