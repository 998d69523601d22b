"""One pass of the pipeline over one state of a repository."""

from dataclasses import dataclass
from functools import cached_property

from placement_lint.clusters import clusters_of
from placement_lint.engine.findings import Locator
from placement_lint.engine.judging import RuleProblem, judge
from placement_lint.engine.reading import Reading, read
from placement_lint.engine.run import Run
from placement_lint.inventory.declarations import taint_blocks
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Finding
from placement_lint.rule_api import Block, Document, Placement, Survey, Unreadable, UnreadValue


@dataclass(frozen=True)
class Analysis:
    """Each stage runs when it is first asked for."""

    run: Run

    @cached_property
    def reading(self) -> Reading:
        return read(self.run)

    @cached_property
    def clusters(self) -> list[Cluster]:
        return clusters_of(self.run, self.reading)

    @cached_property
    def surveys(self) -> list[Survey]:
        return [Survey(cluster) for cluster in self.clusters]

    @cached_property
    def placements(self) -> list[Placement]:
        return [placement for survey in self.surveys for placement in survey.placements]

    @property
    def unreadable(self) -> list[Unreadable]:
        return self.reading.scan.unreadable + self.reading.rendered.unreadable

    @cached_property
    def unread(self) -> set[str]:
        """The files that could not be read or rendered, in whole or in part."""
        gaps = (*self.reading.scan.gaps, *self.reading.rendered.gaps)
        return {gap.path or "" for gap in gaps} | {file.at.span.path for file in self.unreadable}

    @cached_property
    def raised(self) -> list[RuleProblem]:
        extract = self.reading.extract
        documents, blocks = extract.documents, list(extract.blocks)
        pools = {pool.at.document: None for cluster in self.clusters for pool in cluster.pools}
        read = set(documents)
        blocks += (block for given in pools if given not in read for block in taint_blocks(given))
        if self.run.options.cluster is not None:
            own = {placement.workload.document for placement in self.placements} | pools.keys()
            documents = [document for document in documents if document in own]
            blocks = [block for block in blocks if block.at.document in own]
        subjects: dict[type, list[object]] = {
            Placement: [*self.placements],
            Survey: [*self.surveys],
            Block: [*blocks],
            Document: [*documents],
            Unreadable: [*self.unreadable],
            UnreadValue: [*self.reading.rendered.unread],
        }
        return judge(self.run, subjects)

    @cached_property
    def findings(self) -> list[Finding]:
        """All that the rules found, before any is ignored or hidden."""
        return Locator(self.run).findings(self.raised)
