"""The commands. Each returns its exit status."""

from argparse import Namespace
from contextlib import nullcontext
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

from placement_lint.cli.output import deliver, remark, tell, wants_color
from placement_lint.commands.check import run_check
from placement_lint.commands.outputs import Output, refuse_overwrites
from placement_lint.engine.start import start
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import Explanation
from placement_lint.model.options import Options
from placement_lint.model.prose import counted, listed
from placement_lint.report import formats
from placement_lint.report.escaping import printable
from placement_lint.report.text.check import format_summary
from placement_lint.report.text.progress import progress_bar
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot


def _options(arguments: Namespace, **more: Any) -> Options:
    given = {**vars(arguments), "paths": arguments.paths or ["."], **more}
    values = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
    return Options(
        **{f.name: cast(Any, values[f.name]) for f in fields(Options) if f.name in values}
    )


def _report(text: str) -> tuple[str, str]:
    name, _, file = text.partition("=")
    if name not in formats.CHECK_FORMATS or not file:
        known = listed(formats.CHECK_FORMATS, "or", limit=20)
        raise PlacementLintError(f"--report cannot be {text!r}: write FORMAT=FILE, with {known}")
    return name, file


def _with_provenance(explanation: Explanation | None, arguments: Namespace) -> Explanation:
    """Only a page names the commit, so only a page waits for git."""
    from placement_lint.sources.provenance import provenance_of

    scope = Scope(Snapshot(Path.cwd()), tuple(arguments.paths), arguments.context)
    return replace(explanation or Explanation(()), provenance=provenance_of(scope))


def check(arguments: Namespace) -> int:
    reports = [*map(_report, arguments.report), (arguments.format, arguments.output)]
    outputs = [Output(f"--report {name}", file) for name, file in reports[:-1]]
    outputs.append(Output("--output", arguments.output))
    with nullcontext() if arguments.quiet else progress_bar() as progress:
        html = any(name == "html" for name, _ in reports)
        result = run_check(_options(arguments, progress=progress, with_explanation=html), outputs)
    if html:
        result = replace(result, explanation=_with_provenance(result.explanation, arguments))
    if arguments.diff:
        # The patch takes the report's place on stdout.
        reports = [(name, file) for name, file in reports if file not in (None, "-")]
        deliver(result.patch, None)
        for notice in result.notices:
            tell(notice)
    for name, file in reports:
        deliver(formats.format_result(name, result, wants_color(file), arguments.quiet), file)
    if arguments.format == "concise" and not arguments.diff:
        remark(format_summary(result, arguments.quiet))
    return int(result.failed)


def explain(arguments: Namespace) -> int:
    from placement_lint.engine.pipeline import analyse
    from placement_lint.explain.questions import explain

    refuse_overwrites([Output("--output", arguments.output)], _options(arguments))
    with progress_bar() as progress:
        analysis = analyse(*start(_options(arguments, progress=progress)))
        explanation = explain(
            analysis,
            arguments.workload,
            arguments.pending,
            arguments.without,
            arguments.pool,
            every_pool=arguments.format == "html",
        )
    if arguments.format == "html":
        explanation = _with_provenance(explanation, arguments)
    color = wants_color(arguments.output)
    deliver(formats.format_explanation(arguments.format, explanation, color), arguments.output)
    return 0


def nodes(arguments: Namespace) -> int:
    from placement_lint.commands.nodes import inventory_of
    from placement_lint.inventory.pool_file import drift
    from placement_lint.report.pool_file import format_pool_file
    from placement_lint.report.text.inventory import format_inventory, format_inventory_json

    kept = arguments.check or arguments.update
    if arguments.update and arguments.output:
        raise PlacementLintError("--update writes its own file, so it takes no --output")
    is_pool_file = arguments.format == "yaml" and not arguments.check
    outputs = (
        Output("--output", arguments.output, "pool file" if is_pool_file else "report"),
        Output("--update", arguments.update, "pool file", merges=True),
    )
    refuse_overwrites(outputs, _options(arguments), arguments.check)
    with progress_bar() as progress:
        snapshot, options, config = start(_options(arguments, progress=progress))
        file = kept and snapshot.relative(kept)
        clusters, gaps = inventory_of(snapshot, options, config, leave_out=file)
    for gap in gaps:
        tell(f"{gap.path}:{gap.line}: {gap.reason}. {gap.remedy}")
    if (kept or arguments.format == "yaml") and not any(cluster.pools for cluster in clusters):
        raise PlacementLintError(f"{listed(options.paths)}: holds no nodes")
    if arguments.check:
        differences = drift.drift(snapshot, file, clusters)
        deliver("".join(f"{printable(line)}\n" for line in differences), arguments.output)
        tell(
            f"{kept} has drifted; --update merges this in"
            if differences
            else f"{kept} is up to date"
        )
        return int(bool(differences))
    if arguments.update:
        exists = snapshot.is_file(file)
        deliver(
            drift.updated(snapshot, file, clusters) if exists else format_pool_file(clusters),
            kept,
        )
        tell(f"wrote {kept}")
    elif arguments.format == "text":
        deliver(format_inventory(clusters, wants_color(arguments.output)), arguments.output)
    else:
        write = format_pool_file if arguments.format == "yaml" else format_inventory_json
        deliver(write(clusters), arguments.output)
    return 0


def download(arguments: Namespace) -> int:
    from placement_lint.commands.download import run_download
    from placement_lint.report.text.download import format_download

    with progress_bar() as progress:
        summary = run_download(
            _options(arguments, progress=progress),
            arguments.mirror,
            arguments.allow_host,
            arguments.dry_run,
            arguments.prune,
        )
    deliver(format_download(summary, arguments.prune), None)
    if failures := sum(outcome.status == "failed" for outcome in summary.outcomes):
        raise PlacementLintError(f"{counted(failures, 'download')} failed")
    return 0


def completion(arguments: Namespace) -> int:
    from placement_lint.cli.completion import script

    deliver(script(arguments.shell), None)
    return 0


def rules(arguments: Namespace) -> int:
    from placement_lint.engine.registry import all_rules, find_rule, page_of

    refuse_overwrites([Output("--output", arguments.output)], Options(paths=()))
    color = wants_color(arguments.output)
    chosen = all_rules().values() if arguments.id is None else [find_rule(arguments.id)]
    pages = [page_of(rule) for rule in chosen]
    if arguments.id is not None and arguments.format == "text":
        deliver(formats.format_page(pages[0], color), arguments.output)
    else:
        deliver(formats.format_rules(arguments.format, pages, color), arguments.output)
    return 0
