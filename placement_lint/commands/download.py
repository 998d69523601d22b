"""`download`: gets what the repository names, then what that names, until nothing is new."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from placement_lint import changes
from placement_lint.cache.downloads import Downloads
from placement_lint.cache.folder import cache_folder
from placement_lint.download.downloader import Downloader
from placement_lint.download.outcome import Outcome, Summary
from placement_lint.download.routes import Routes
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.pipeline import analyse
from placement_lint.engine.start import start
from placement_lint.model.gap import in_order
from placement_lint.model.options import Options
from placement_lint.model.remote import Remote
from placement_lint.render.remotes import UNNAMED

_MOST_ROUNDS = 10


def run_download(
    options: Options, mirrors: Sequence[str], hosts: Sequence[str], dry_run: bool, prune: bool
) -> Summary:
    downloads = Downloads(cache_folder(options.cache_dir))
    downloader = Downloader(downloads, Routes(mirrors, hosts))
    snapshot, options, config = start(replace(options, names_only=True))
    revision = None if options.since is None else changes.revision_of(snapshot, options, config)

    def sides() -> Iterator[Analysis]:
        yield (today := analyse(snapshot, options, config))
        if revision:
            yield changes.earlier_analysis(today, revision)

    outcomes: dict[Remote, Outcome] = {}
    for rounds in range(_MOST_ROUNDS + 1):
        analyses = list(sides())
        named = dict.fromkeys(use.remote for side in analyses for use in side.rendered.remotes)
        new = [remote for remote in named if remote not in outcomes]
        if dry_run:
            got = [*map(downloader.foresee, new)]
        elif rounds == _MOST_ROUNDS:
            reason = f"it is named more than {_MOST_ROUNDS} downloads deep"
            got = [Outcome(remote, "failed", reason=reason) for remote in new]
        else:
            got = downloader.get_all(new, options.progress)
        outcomes |= {outcome.remote: outcome for outcome in got}
        if not any(outcome.status == "downloaded" for outcome in got):
            break
    summary = Summary(
        tuple(sorted(outcomes.values(), key=lambda outcome: outcome.remote.title)),
        in_order(gap for gap in analyses[0].rendered.gaps if gap.remedy in UNNAMED),
        dry_run,
    )
    if not dry_run:
        downloads.sweep()
    # What a missing download would name is not known, and might be pruned in error.
    if prune and not summary.failed:
        others = downloads.others(named)
        for file in () if dry_run else others:
            file.unlink(missing_ok=True)
        summary = replace(summary, pruned=tuple(sorted(others.values())))
    return summary
