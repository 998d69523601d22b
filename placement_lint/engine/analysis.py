"""What the pipeline made of one state of a repository. The features start from here."""

from dataclasses import dataclass
from functools import cached_property

from placement_lint.inventory.declarations import taint_blocks
from placement_lint.inventory.together import gaps_in
from placement_lint.model.cluster import Cluster
from placement_lint.model.config import Config
from placement_lint.model.gap import Gap, Skipped
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventories, Inventory
from placement_lint.render.request import Rendered
from placement_lint.rule_api import Block, Document, Placement, Survey, Unreadable, UnreadValue
from placement_lint.sources.file_names import is_fixture, is_noise
from placement_lint.sources.scan import Scan
from placement_lint.sources.scope import Scope
from placement_lint.workloads.extraction import Extract


@dataclass(frozen=True)
class Analysis:
    scope: Scope
    options: Options
    config: Config
    nodes: Inventories
    scan: Scan
    rendered: Rendered
    extract: Extract
    clusters: list[Cluster]
    in_terraform: Inventory

    @cached_property
    def surveys(self) -> list[Survey]:
        return [Survey(cluster) for cluster in self.clusters]

    @cached_property
    def placements(self) -> list[Placement]:
        return [placement for survey in self.surveys for placement in survey.placements]

    @property
    def unreadable(self) -> list[Unreadable]:
        return [*self.scan.unreadable, *self.in_terraform.unreadable, *self.rendered.unreadable]

    @cached_property
    def unread(self) -> set[str]:
        """The files that could not be read or rendered, in whole or in part."""
        paths = {gap.path for gap in (*self.scan.gaps, *self.rendered.gaps) if gap.path}
        for inventory in (self.in_terraform, *self.nodes.values()):
            paths.update(path for gap in inventory.gaps for path in gap.files)
        return paths | {file.at.span.path for file in self.unreadable}

    @cached_property
    def gaps(self) -> list[Gap]:
        """Those of every step, less what a later step made up for or an earlier one has said."""
        rendered = self.rendered.evaluated
        gaps = [g for g in self.scan.gaps if not (g.kind == "template" and g.path in rendered)]
        gaps += (*self.rendered.gaps, *self.in_terraform.gaps)
        said = {gap.path for gap in gaps}
        gaps += (gap for gap in self.extract.gaps if gap.path not in said)
        gaps += (
            gap
            for one in self.clusters
            if one.workloads
            for gap in gaps_in(one.pools, one.complete)
        )
        gaps += (gap for one in self.clusters for gap in one.declared_elsewhere.values())
        return gaps + [gap for inventory in self.nodes.values() for gap in inventory.gaps]

    @property
    def skipped(self) -> list[Skipped]:
        noise = filter(is_noise, self.scope.paths) if self.scope.context else ()
        skipped = {Skipped(path, "vendored or test data") for path in noise}
        return sorted(skipped.union(self.scan.skipped, (gap.as_skipped for gap in self.gaps)))

    def _is_only_a_gap(self, file: Unreadable) -> bool:
        """A broken fixture is, unless the run was pointed at fixtures."""
        targets = [self.scope.context] if self.scope.context else self.scope.paths
        return is_fixture(file.at.span.path) and not any(is_fixture(f"{t}/") for t in targets)

    def subjects(self) -> dict[type, list[object]]:
        """What there is to judge, by the type that a rule asks for."""
        documents, blocks = self.extract.documents, list(self.extract.blocks)
        pools = {pool.at.document: None for cluster in self.clusters for pool in cluster.pools}
        read = set(documents)
        blocks += (block for given in pools if given not in read for block in taint_blocks(given))
        if self.options.cluster is not None:
            own = {placement.workload.document for placement in self.placements} | pools.keys()
            documents = [document for document in documents if document in own]
            blocks = [block for block in blocks if block.at.document in own]
        return {
            Placement: [p for p in self.placements if p.workload.has_known_shape],
            Survey: [*self.surveys],
            Block: [*blocks],
            Document: [*documents],
            Unreadable: [file for file in self.unreadable if not self._is_only_a_gap(file)],
            UnreadValue: [*self.rendered.unread],
        }
