"""The whole pipeline, from one state of a repository to its findings."""

from placement_lint.clusters import clusters_of, configured_clusters
from placement_lint.engine import reading
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.judging import judge
from placement_lint.engine.nodes import given_nodes, nodes_of, read_nodes
from placement_lint.engine.registry import rules_in_force
from placement_lint.engine.rendering import Rendering
from placement_lint.engine.review import Review, review
from placement_lint.engine.terraform import terraform_in
from placement_lint.model.config import Config
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventories
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot


def analyse(
    snapshot: Snapshot,
    options: Options,
    config: Config,
    known: Inventories | None = None,
    left_out: frozenset[str] = frozenset(),
) -> Analysis:
    """`known` inventories are not read again, and `left_out` files not at all."""
    scope = Scope(snapshot, options.paths, options.context, config.is_excluded)
    nodes = read_nodes(
        snapshot, given_nodes(options.nodes, options), known or Inventories(), options
    )
    files = reading.load(scope, options, config, nodes, left_out)
    scan = files.scan

    named = configured_clusters(config, scan.paths, lambda p: p in nodes or snapshot.exists(p))
    configured = nodes_of(named, options)
    terraform = terraform_in(scope, options, scan, configured, files.excluded)

    rendering = Rendering(scope, options, config, files, terraform)
    rendered = rendering.with_the_rest(rendering.first())
    extract = reading.extract(files, rendered)

    nodes = read_nodes(snapshot, configured, nodes, options)
    clusters = clusters_of(scope, options, config, scan, extract, named, nodes, terraform.inventory)
    return Analysis(
        scope, options, config, nodes, scan, rendered, extract, clusters, terraform.inventory
    )


def lint(analysis: Analysis) -> Review:
    rules = rules_in_force(analysis.options, analysis.config)
    problems = judge(rules, analysis.subjects(), analysis.options.progress)
    return review(analysis, rules, problems)
