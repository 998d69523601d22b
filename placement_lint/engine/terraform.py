"""The pipeline's step for the Terraform in a tree. A tree with none loads none of its code."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Choices, Options
from placement_lint.model.origins import inputs_of
from placement_lint.model.pool import Inventory
from placement_lint.sources.file_names import is_terraform_name
from placement_lint.sources.scan import Scan
from placement_lint.sources.scope import Scope

if TYPE_CHECKING:
    from placement_lint.terraform.project import Project


class Terraform(NamedTuple):
    project: "Project | None" = None
    inventory: Inventory = Inventory((), False)
    pool_files: frozenset[str] = frozenset()
    """The files that may have a say in the pools."""


def terraform_in(
    scope: Scope, options: Options, scan: Scan, configured: Choices, excluded: Callable[[str], bool]
) -> Terraform:
    """With `--nodes`, it is read only for what it deploys."""
    paths = list(filter(is_terraform_name, scan.paths))
    if not paths:
        if any(options.terraform) and not (options.nodes or configured):
            raise PlacementLintError(
                "--var-file and --workspace need Terraform: give its root module with --nodes"
            )
        return Terraform()
    from placement_lint.inventory.terraform.given import require_var_files
    from placement_lint.inventory.terraform.source import tree_inventory
    from placement_lint.terraform.project import ANY_ROOT, Project, top_of

    snapshot = scope.snapshot
    require_var_files(snapshot, [options.terraform])
    top = scope.repository or top_of(snapshot, paths[0])
    is_whole = snapshot.relative(top) in (scope.context, *scope.paths)
    choices = {**configured, ANY_ROOT: [options.terraform]}
    project = Project(snapshot, top, scan.paths, choices, is_whole, excluded)
    if options.nodes:
        return Terraform(project, pool_files=frozenset(paths))
    inventory = tree_inventory(project)
    inputs = (inputs_of(pool.at.document) for pool in inventory.pools)
    return Terraform(project, inventory, frozenset[str]().union(*inputs))
