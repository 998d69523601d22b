"""Terraform that the user gives as nodes, which may be in another repository."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from placement_lint.inventory.declarations import pools_in
from placement_lint.inventory.terraform.source import POOLS, source_inventory
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options, TerraformChoice
from placement_lint.model.paths import parent
from placement_lint.model.pool import Inventory
from placement_lint.sources.file_names import is_terraform_name, is_var_file
from placement_lint.sources.parser import ParseError
from placement_lint.sources.snapshot import RefusedFileError, Snapshot
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.project import Project, top_of

_MANIFESTS = Query(frozenset({"kubectl_manifest", "kubernetes_manifest"}))
_RELEASES = Query(frozenset({"helm_release"}))


def inventory_at(
    snapshot: Snapshot,
    path: str,
    files: list[str],
    choices: Sequence[TerraformChoice],
    options: Options,
) -> tuple[Inventory, set[str]]:
    """The pools, and the templates that were rendered for them.

    A folder with pools of its own is a root, whatever calls it. Else the roots are below it.
    """
    if is_var_file(path):
        raise PlacementLintError(f"{path}: is a var file; give it as --var-file, with its root")
    require_var_files(snapshot, choices)
    folder = path if snapshot.is_folder(path) else parent(path)
    project = Project(snapshot, top_of(snapshot, folder), files, {folder: choices}, whole=False)
    own = (file for file in files if parent(file) == folder and not is_var_file(file))
    is_module = any(map(is_terraform_name, own))
    environments = project.environments_of(folder, POOLS) if is_module else []
    found, templates = _read(snapshot, environments, options)
    if not (found.pools or found.gaps or found.unreadable):
        below = (one for q in (POOLS, _MANIFESTS, _RELEASES) for one in project.environments(q))
        found, templates = _read(snapshot, list(dict.fromkeys(below)), options)
    for broken in found.unreadable:
        at = broken.at.span
        raise PlacementLintError(f"{at.path}:{at.line}: cannot be read: {broken.reason}")
    return found, templates


def require_var_files(snapshot: Snapshot, choices: Iterable[TerraformChoice]) -> None:
    for path in (path for choice in choices for path in choice.var_files):
        try:
            snapshot.read_bytes(path)
        except RefusedFileError as refusal:
            raise PlacementLintError(f"{path}: {refusal}") from None


def _read(
    snapshot: Snapshot, environments: list[Environment], options: Options
) -> tuple[Inventory, set[str]]:
    """With the pools among its manifests and in its charts, such as Karpenter's."""
    found = source_inventory(environments)
    deployed = (pool for one in environments for pool in pools_in(list(_manifests(one))))
    found = replace(found, pools=(*found.pools, *deployed))
    releasing = [one for one in environments if one.find(_RELEASES).resources]
    if not releasing:
        return found, set()
    from placement_lint.inventory.terraform.charts import charts_with_pools

    charts = charts_with_pools(snapshot, releasing, options)
    pools = (*found.pools, *pools_in(charts.documents))
    gaps = (*found.gaps, *charts.gaps, *(one.as_gap for one in charts.unreadable))
    return replace(found, pools=pools, gaps=gaps), charts.evaluated


def _manifests(environment: Environment) -> Iterator[Document]:
    for resource in environment.find(_MANIFESTS).resources:
        if manifest := resource.origin.value(resource.values["manifest"]):
            yield resource.origin.document(manifest)
        with suppress(ParseError):
            yield from resource.documents_in(resource.values["yaml_body"])[:1]
