"""What `download` did, or would do."""

from collections import Counter
from collections.abc import Iterator

from placement_lint.download.outcome import Outcome, Summary
from placement_lint.model.prose import counted
from placement_lint.report.escaping import printable

_WORDS: dict[str, str] = {
    "downloaded": "downloaded",
    "present": "present",
    "wanted": "would get",
    "failed": "failed",
}


def format_download(summary: Summary, prune: bool) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(summary, prune))


def _lines(summary: Summary, prune: bool) -> Iterator[str]:
    for outcome in sorted(summary.outcomes, key=lambda outcome: outcome.status == "failed"):
        yield from _outcome(outcome)
    for gap in summary.unnamed:
        yield _row("skipped", f"{gap.path}:{gap.line}: {gap.reason.partition(': ')[2]}")
    yield from (
        _row("would prune" if summary.dry_run else "pruned", t) for t in summary.pruned or ()
    )
    counts = Counter[str](outcome.status for outcome in summary.outcomes)
    totals = [f"{counts[status]:,} {word}" for status, word in _WORDS.items() if status in counts]
    totals = [total.replace("would get", "to get") for total in totals]
    if not totals:
        yield "Nothing remote is named that can be downloaded."
    else:
        yield ""
        yield f"{counted(len(summary.outcomes), 'download')}: {', '.join(totals)}."
    if prune and summary.pruned is None:
        yield "Nothing was pruned, since what the failed downloads name is not known."
    if summary.dry_run and summary.hosts:
        yield ""
        yield f"download-hosts: {' '.join(summary.hosts)}"
        if counts["wanted"]:
            yield ""
            yield "A download may name others, and a host may send it on to another. After one"
            yield "`placement-lint download`, this list is exact."


def _outcome(outcome: Outcome) -> Iterator[str]:
    remote = outcome.remote
    is_news = outcome.resolved and outcome.resolved.lstrip("v") not in remote.version
    yield _row(
        _WORDS[outcome.status], remote.title + (f" -> {outcome.resolved}" if is_news else "")
    )
    if outcome.reason:
        yield _row("", f"{remote.at.span.path}:{remote.at.span.line}: {outcome.reason}")


def _row(status: str, text: str) -> str:
    return f"{status:<12}{text}"
