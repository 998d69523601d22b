"""Finds Kubernetes placement mistakes in a GitOps repository, with no cluster.

The names in `__all__`, and those of `placement_lint.rule_api`, are the public Python surface.
"""

from collections.abc import Iterable
from os import PathLike, fspath
from typing import Literal, TypeAlias

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.finding import Finding, Location, Severity
from placement_lint.model.result import Result
from placement_lint.model.version import VERSION as __version__

__all__ = [
    "Finding",
    "Location",
    "PlacementLintError",
    "Result",
    "Severity",
    "__version__",
    "check",
]

_Path: TypeAlias = str | PathLike[str]


def check(
    paths: _Path | Iterable[_Path] = ".",
    *,
    nodes: _Path | Iterable[_Path] = (),
    var_file: _Path | Iterable[_Path] = (),
    workspace: str | None = None,
    complete_inventory: bool = False,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    min_severity: str = "warning",
    fail_on: str = "warning",
    fail_on_gaps: bool = False,
    config: _Path | None = None,
    context: _Path | None = None,
    cluster: str | None = None,
    kubernetes_version: str | None = None,
    render: Literal["auto", "never", "always"] = "auto",
    cache_dir: _Path | None = None,
    no_cache: bool = True,
    baseline: _Path | None = None,
    since: str | None = None,
    nodes_before: _Path | Iterable[_Path] = (),
) -> Result:
    """Lint files and trees, as `placement-lint check` does. Each argument is the flag of its name.

    Nothing is printed or written; with `no_cache=False`, results are kept as the command keeps
    them. Raises `PlacementLintError` where the command exits with 2.
    """
    from placement_lint.commands.check import run_check
    from placement_lint.model.options import Options

    options = Options(
        paths=_strings(paths),
        nodes=_strings(nodes),
        var_file=_strings(var_file),
        workspace=workspace,
        complete_inventory=complete_inventory,
        select=_strings(select),
        ignore=_strings(ignore),
        min_severity=min_severity,
        fail_on=fail_on,
        fail_on_gaps=fail_on_gaps,
        config=None if config is None else fspath(config),
        context=None if context is None else fspath(context),
        cluster=cluster,
        kubernetes_version=kubernetes_version,
        render=render,
        no_cache=no_cache,
        cache_dir=None if cache_dir is None else fspath(cache_dir),
        baseline=None if baseline is None else fspath(baseline),
        since=since,
        nodes_before=_strings(nodes_before),
    )
    return run_check(options)


def _strings(given: _Path | Iterable[_Path]) -> tuple[str, ...]:
    several = [given] if isinstance(given, str | PathLike) else given
    return tuple(fspath(one) for one in several)
