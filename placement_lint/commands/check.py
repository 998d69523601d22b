"""`check`: from options to the result that reports show.

The pipeline is imported where it is used, since a stored result needs none of it.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from placement_lint.commands.outputs import Output, refuse_overwrites
from placement_lint.engine.start import opened
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.sources.snapshot import Snapshot

if TYPE_CHECKING:
    from placement_lint.commands.stored import StoredCheck
    from placement_lint.sources.revision import Revision


def run_check(options: Options, reports: Iterable[Output] = ()) -> Result:
    """`reports` are the files that the caller means to write afterwards."""
    baseline = Output("--write-baseline", options.write_baseline, "baseline", merges=True)
    refuse_overwrites((baseline, *reports), options)
    try:
        snapshot, options = opened(options)
        is_comparison = options.since is not None or options.nodes_before
        return (_compare if is_comparison else _check)(snapshot, options)
    except BrokenPipeError:
        raise
    except OSError as error:  # Such as a full disk. What the repository causes is a finding.
        where = f"{error.filename}: " if error.filename else ""
        raise PlacementLintError(f"{where}{error.strerror or error}") from error


def _check(snapshot: Snapshot, options: Options) -> Result:
    stored = _stored(snapshot, options)
    if stored and (result := stored.find(snapshot)):
        return result

    from placement_lint.commands.result import concluded
    from placement_lint.engine.config import load_config
    from placement_lint.engine.pipeline import analyse, lint

    if stored:
        from placement_lint.sources.recording import Recording

        snapshot = recording = Recording(snapshot)
    analysis = analyse(snapshot, options, load_config(snapshot, options.config, options.version))
    result = concluded(lint(analysis), lint)
    if stored:
        stored.keep(result, recording)
    return result


def _compare(snapshot: Snapshot, options: Options) -> Result:
    """Two states that look alike to a check are the same, whatever else has changed."""
    from placement_lint import changes
    from placement_lint.engine.config import load_config

    config = load_config(snapshot, options.config, options.version)
    revision = changes.revision_of(snapshot, options, config)
    is_plain = not (options.nodes_before or revision.gaps or revision.other_parents())
    stored = _stored(snapshot, options) if is_plain else None
    may_be_same = changes.shows_all(revision, options)
    states = revision.current, revision.snapshot
    if stored and may_be_same and (result := stored.find(*states)):
        return replace(result, diff=PlacementDiff(revision.label))
    if stored and (result := stored.find_change(revision.outline, *states)):
        return result
    return _compare_afresh(revision, options, stored, may_be_same)


def _compare_afresh(
    revision: "Revision", options: Options, stored: "StoredCheck | None", may_be_same: bool
) -> Result:
    """Stores the result of this very change, and that of any later one which alters nothing."""
    from placement_lint import changes
    from placement_lint.commands.result import concluded, result_of
    from placement_lint.engine.config import load_config
    from placement_lint.engine.pipeline import analyse, lint
    from placement_lint.sources.recording import Recording

    today, then = Recording(revision.current), Recording(revision.snapshot)
    compare = changes.comparer(replace(revision, snapshot=then))
    analysis = analyse(today, options, load_config(today, options.config, options.version))
    has_plan = analysis.nodes.has_plan
    if may_be_same and not has_plan and today.holds_for(revision.snapshot):
        review = changes.unchanged(lint(analysis), revision)
    else:
        review = compare(analysis)
    result = concluded(review, compare)
    if stored and then.calls:
        stored.keep_change(revision.outline, result, today, then)
    is_calm = review.analysis is analysis and not (review.diff and review.diff.moves)
    if stored and is_calm and not has_plan:
        # Any edit makes a gap in its file a new one.
        under_gaps = {gap.path for gap in review.gaps if options.fail_on_gaps}
        stored.keep(result_of(changes.unchanged(review, revision)), today, but=under_gaps)
    return result


def _stored(snapshot: Snapshot, options: Options) -> "StoredCheck | None":
    trees = (*options.paths, *filter(None, [options.context]))
    if options.no_cache or not any(map(snapshot.is_folder, trees)):
        return None
    from placement_lint.commands.stored import StoredCheck, can_be_stored

    return StoredCheck(snapshot, options) if can_be_stored(snapshot, options) else None
