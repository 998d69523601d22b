"""The whole pipeline, from one state of a repository to its findings."""

from placement_lint.clusters import clusters_of, configured_clusters
from placement_lint.engine import reading
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.judging import judge
from placement_lint.engine.registry import rules_in_force
from placement_lint.engine.review import Review, review
from placement_lint.engine.terraform import terraform_in
from placement_lint.model.config import Config
from placement_lint.model.options import Options
from placement_lint.model.pool import Inventories
from placement_lint.render.pipeline import render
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
    nodes = reading.read_nodes(
        snapshot, reading.given_nodes(options.nodes, options), known or Inventories()
    )
    excluded = reading.exclusions(scope, options, config.path, nodes, left_out)
    words = reading.words(config.fields, options.shortcuts)

    scan = reading.load(scope, words, excluded, options.progress)
    named = configured_clusters(config, scan.paths, lambda p: p in nodes or snapshot.exists(p))
    configured = reading.nodes_of(named, options)
    terraform = terraform_in(scope, options, scan, configured, excluded)
    extractor = reading.extractor(snapshot, scan, config)
    request = reading.request(scope, options, config, scan, words, extractor, excluded, terraform)
    rendered = render(snapshot, scan, request)  # All that may hold pools is among this.
    rest = reading.the_rest(request, rendered)
    if rest := reading.the_governed(snapshot, rest or request, scan, rendered) or rest:
        rendered = render(snapshot, scan, rest)
    extract = reading.extract(scan, rendered, extractor)

    nodes = reading.read_nodes(snapshot, configured, nodes)
    clusters = clusters_of(scope, options, config, scan, extract, named, nodes, terraform.inventory)
    return Analysis(
        scope, options, config, nodes, scan, rendered, extract, clusters, terraform.inventory
    )


def lint(analysis: Analysis) -> Review:
    rules = rules_in_force(analysis.options, analysis.config)
    problems = judge(rules, analysis.subjects(), analysis.options.progress)
    return review(analysis, rules, problems)
