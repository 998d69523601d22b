"""Which renderings can matter to a run."""

import re
from functools import cache

from placement_lint.model.document import Document
from placement_lint.render.helm.release import Release
from placement_lint.render.job import Job
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.request import WORDS, Request

_DEPLOYING = re.compile(
    r"""^apiVersion: *["']?(?:kustomize\.toolkit\.fluxcd|argoproj)\.io/""", re.M
)


class Pruning:
    def __init__(self, repository: Repository, request: Request) -> None:
        self._request = request
        self._repository = repository
        scan = repository.scan
        templates = {gap.path for gap in scan.gaps}
        self._idle = set(scan.files) - scan.documents.keys() - templates
        focus = request.focus
        self._focus = None if focus is None or any(map(request.holds_nodes, focus)) else focus
        self._holds_nodes = cache(lambda path: path not in self._idle and request.holds_nodes(path))
        self._bears = cache(self._bears_on_placement)
        self.deploys = cache(self._deploys)

    def _text(self, path: str) -> str:
        """Empty for a file that the scan found to be of no concern."""
        return "" if path in self._idle else self._repository.snapshot.text(path)

    def _deploys(self, path: str) -> bool:
        """Whether a file may deploy other files of the repository."""
        text = self._text(path)
        if "argoproj.io" not in text and "toolkit.fluxcd.io" not in text:
            return False
        scanned = self._repository.scan.documents.get(path)  # It has all that deploy.
        if documents := scanned or self._repository.snapshot.documents(path):
            return any(map(self._names_local_source, documents))
        return bool(_DEPLOYING.search(text))

    def _names_local_source(self, document: Document) -> bool:
        spec = document.top["spec"]
        if document.kind == "Application":
            return any(source["path"] for source in (spec["source"], *spec["sources"].items()))
        if document.kind != "HelmRelease":
            return document.group in WORDS
        chart = spec.at("chart.spec.chart")
        is_in_git = spec.at("chart.spec.sourceRef.kind").raw == "GitRepository"
        try:
            return is_in_git and bool(self._repository.resolve_from_top(chart.raw, chart))
        except NotRenderedError:
            return True  # It is reported when the release is followed.

    def _bears_on_placement(self, path: str) -> bool:
        request = self._request
        if path in self._idle:
            return False
        if request.holds_placement(path) or self._holds_nodes(path):
            return True
        # What a template sets shows only once it is rendered.
        is_unknown = "templates/" in path
        return path.endswith(".tgz") or (
            (request.nodes_known or is_unknown)
            and request.vocabulary.names_placement(self._text(path))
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

    def matters(self, job: Job, outer: list[Job]) -> bool:
        """`outer` are the renderings that led to it, whose files may have shaped it."""
        if self.leads_on(job):
            return True
        if not self.is_in_focus(job, *outer):
            return any(map(self._holds_nodes, job.files))
        return any(map(self._bears, job.files)) or self._has_inline_placement(job)

    def is_worth_merging(self, release: Release) -> bool:
        return any(map(self._bears, release.values.files)) or self._has_inline_placement(release)

    def _has_inline_placement(self, job: Job) -> bool:
        fields = (field for added in job.inline for field in added.walk())
        words = [f"{field.name} {field.raw}" for field in fields]
        if isinstance(job, Release):
            words += [str(route[-1]) for route, _ in job.values.merged.walk()]
        return self._request.vocabulary.has_word("\n".join(words))
