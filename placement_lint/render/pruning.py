"""Which renderings can matter to a run."""

import re
from functools import cache, cached_property

from placement_lint.model.document import is_literal
from placement_lint.model.paths import download_of
from placement_lint.render.deployers.kinds import DEPLOYERS, kind_of
from placement_lint.render.helm.release import Release
from placement_lint.render.job import Job
from placement_lint.render.request import Demand, Request
from placement_lint.render.work import Work

_GROUP = r"""(?m)^apiVersion: *["']?([\w.-]+)/"""
_DEPLOYING_GROUPS = tuple(dict.fromkeys(kind.group for kind in DEPLOYERS if kind.group))
_NAMES_A_CHART = r"\b(?:chart\w*|version|\w*[rR]ef|url|valuesFrom|replacements)\b|\$patch"


class Pruning:
    def __init__(self, work: Work, request: Request, demand: Demand) -> None:
        self._request = request
        self._demand = demand
        self._catalog = work.tasks.catalog
        self._snapshot = work.repository.snapshot
        self._scan = scan = work.repository.scan
        templates = {gap.path for gap in scan.gaps}
        self._irrelevant = set(scan.files) - scan.documents.keys() - templates
        focus = demand.focus
        self._focus = None if focus is None or any(map(demand.holds_nodes, focus)) else focus
        self._holds_nodes = cache(lambda p: p not in self._irrelevant and demand.holds_nodes(p))
        self._bears = cache(self._bears_on_placement)
        self.deploys = cache(self._deploys)

    def _deploys(self, path: str) -> bool:
        """Whether a file may deploy other files of the repository."""
        if path in self._irrelevant:
            return False
        text = self._snapshot.open(path)
        if not text.has_which(_DEPLOYING_GROUPS):
            return False
        scanned = self._scan.documents.get(path)  # It has all that deploy.
        if documents := scanned or text.documents():
            found = (kind.load()(d, self._catalog) for d in documents if (kind := kind_of(d)))
            return any(deployer.is_local() for deployer in found)
        groups = text.found(_GROUP)
        return any(kind.group in groups and kind.load().is_often_local for kind in DEPLOYERS)

    def _bears_on_placement(self, path: str) -> bool:
        demand = self._demand
        if path in self._irrelevant:
            return False
        if download_of(path) or demand.holds_placement(path) or self._holds_nodes(path):
            return True
        # What a template sets shows only once it is rendered.
        is_unknown, text = "templates/" in path, self._snapshot.open(path)
        if is_unknown and text.names_support(self._request.vocabulary):
            return True  # A chart of quotas or budgets bears on the pods of others.
        return path.endswith(".tgz") or (
            (demand.nodes_known or is_unknown) and text.names_placement(self._request.vocabulary)
        )

    def leads_on(self, job: Job) -> bool:
        """Whether the job's output may ask for more renderings."""
        return any(map(self.deploys, job.files))

    def is_in_focus(self, *jobs: Job) -> bool:
        focus = self._focus
        return focus is None or any(
            not focus.isdisjoint(paths)
            for job in jobs
            for paths in (job.files, job.site.entry_points, job.site.inputs)
        )

    def is_out_of_reach(self, job: Job) -> bool:
        """Whether nothing that is made of its files can bear on the focus."""
        if self._request.names_only or self.is_in_focus(job):
            return False
        return not (self.leads_on(job) or any(map(self._holds_nodes, job.files)))

    def matters(self, job: Job, outer: list[Job]) -> bool:
        """`outer` are the renderings that led to it, whose files may have shaped it."""
        if self.leads_on(job):
            return True
        if self._request.names_only:
            if not job.programs:
                return True
            paths = job.files - self._irrelevant
            texts = (*map(self._snapshot.text, paths), *(str(at.data) for at in job.inline))
            kinds = [kind for kind in DEPLOYERS if kind.group]
            return any(k.name in text and f"{k.group}/v" in text for text in texts for k in kinds)
        if not (job.files or job.programs):  # It costs nothing.
            return True
        if not self.is_in_focus(job, *outer):
            return any(map(self._holds_nodes, job.files))
        bears = any(map(self._bears, job.files)) or self._has_inline_placement(job)
        return bears or self._completes_a_release(job)

    def _completes_a_release(self, job: Job) -> bool:
        """False if its releases, as written, name charts that we lack and join the same cluster."""
        scan = self._scan
        documents = (document for path in job.files for document in scan.documents.get(path, ()))
        deployers = [kind.load()(d, self._catalog) for d in documents if (kind := kind_of(d))]
        if not deployers:
            return False
        if self._demand.nodes_known and any(map(self._demand.tells_cluster, job.site.entry_points)):
            return True
        patches = map(self._snapshot.open, job.files & self._patching)
        return (
            any(patch.matches(_NAMES_A_CHART) for patch in patches)
            or any(re.search(_NAMES_A_CHART, at.raw) for at in job.inline)
            or any(deployer.has_layers() for deployer in deployers)
            or not all(_lacks_its_chart(d.job) for one in deployers for d in one.deployed())
        )

    @cached_property
    def _patching(self) -> set[str]:
        return {*self._scan.kustomizations, *self._catalog.graph.patch_files()}

    def is_worth_merging(self, release: Release) -> bool:
        return any(map(self._bears, release.values.files)) or self._has_inline_placement(release)

    def _has_inline_placement(self, job: Job) -> bool:
        fields = (field for added in job.inline for field in added.walk())
        words = [f"{field.name} {field.raw}" for field in fields]
        if isinstance(job, Release):
            words += [str(route[-1]) for route, _ in job.values.merged.walk()]
        return self._request.vocabulary.has_word("\n".join(words))


def _lacks_its_chart(job: Job) -> bool:
    remote = job.remote if isinstance(job, Release) and job.chart is None else None
    return remote is not None and bool(remote.url) and is_literal(str(remote))
