"""`check`: from options to the result that reports show."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from placement_lint.commands.outputs import Output, refuse_overwrites
from placement_lint.commands.result import result_of
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import write_baseline
from placement_lint.engine.pipeline import analyse, lint
from placement_lint.engine.review import Review
from placement_lint.engine.start import start
from placement_lint.model.config import Config
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.result import Result
from placement_lint.sources.snapshot import Snapshot


def run_check(options: Options, reports: Iterable[Output] = ()) -> Result:
    """`reports` are the files that the caller means to write afterwards."""
    baseline = Output("--write-baseline", options.write_baseline, "baseline", merges=True)
    refuse_overwrites((baseline, *reports), options)
    try:
        return _run(*start(options))
    except BrokenPipeError:
        raise
    except OSError as error:  # Such as a full disk. What the repository causes is a finding.
        where = f"{error.filename}: " if error.filename else ""
        raise PlacementLintError(f"{where}{error.strerror or error}") from error


def _run(snapshot: Snapshot, options: Options, config: Config) -> Result:
    if options.since is None and not options.nodes_before:
        return _check(analyse(snapshot, options, config), lint)

    from placement_lint import changes

    revision = changes.revision_of(snapshot, options, config)
    if result := changes.irrelevant_result(revision, options, config):
        return result
    return _check(analyse(revision.current, options, config), changes.comparer(revision))


def _check(analysis: Analysis, lint: Callable[[Analysis], Review]) -> Result:
    options, review = analysis.options, lint(analysis)
    if options.fixing:
        from placement_lint.fixes.passes import fix

        review, fixed, patch, notices = fix(review, lint)
        result = result_of(review)
        result = replace(result, fixed=fixed, patch=patch, notices=(*result.notices, *notices))
    else:
        result = result_of(review)
    if options.write_baseline is None:
        return result
    write_baseline(analysis.scope, options.write_baseline, filter(review.shows, review.findings))
    notice = f"Wrote {options.write_baseline}. Pass it as --baseline to hear only of new findings."
    return replace(result, failed=bool(result.coverage.failing), notices=(*result.notices, notice))
