"""`check`: from options to the result that reports show."""

from collections.abc import Callable
from dataclasses import replace

from placement_lint.engine.baseline import write_baseline
from placement_lint.engine.review import Review, is_shown, result_of, review
from placement_lint.engine.run import Run
from placement_lint.model.options import Options
from placement_lint.model.result import Result


def run_check(options: Options) -> Result:
    run = Run.start(options)
    if options.since is None and not options.nodes_before:
        return _check(run, review)

    from placement_lint import changes

    with changes.revision_of(run) as revision:
        return changes.idle_result(run, revision) or _check(run, changes.comparer(revision))


def _check(run: Run, lint: Callable[[Run], Review]) -> Result:
    options, last = run.options, lint(run)
    if options.fixing:
        from placement_lint.fixes.passes import fix

        last, result = fix(last, lint)
    else:
        result = result_of(last)
    if options.write_baseline is None:
        return result
    accepted = (finding for finding in last.whole.findings if is_shown(run, finding))
    write_baseline(run, options.write_baseline, accepted)
    notice = f"Wrote {options.write_baseline}. Pass it as --baseline to hear only of new findings."
    return replace(result, failed=False, notices=(*result.notices, notice))
