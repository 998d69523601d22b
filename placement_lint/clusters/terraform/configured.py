"""Terraform's pools for the clusters that the config names."""

from placement_lint.clusters.site import Claim, is_from_terraform
from placement_lint.clusters.terraform.sites import pools_of, terraform_sites
from placement_lint.model.config import ClusterEntry
from placement_lint.model.options import TerraformChoice
from placement_lint.model.origins import terraform_target
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.sources.own_files import reject


def in_the_tree(entry: ClusterEntry, pools: list[Pool], claim: Claim) -> list[Pool]:
    """For an entry with no `nodes`: those under its `paths`, and those that go by its name."""
    named = {p for site in terraform_sites(pools) if entry.name in site.aliases for p in site.pools}
    own = [p for p in pools if claim(p.at.document) or p.cluster == entry.name or p in named]
    return pools_of(entry.name, own) or own


def among_its_nodes(entry: ClusterEntry, nodes: tuple[Pool, ...]) -> list[Pool]:
    """One root module may have been read in several environments, for several entries."""
    pools = [pool for pool in nodes if _is_chosen(pool, entry.terraform)]
    fitting = pools_of(entry.name, pools)
    if fitting is None and all(map(is_from_terraform, pools)):
        names = listed((site.name for site in terraform_sites(pools)), "or")
        advice = f"give its `var-files` or `workspace`, or call it {names}"
        reject(entry.at["nodes"], f"Terraform makes several clusters here; {advice}")
    return fitting or pools


def _is_chosen(pool: Pool, choice: TerraformChoice) -> bool:
    target = terraform_target(pool.at.document)
    return target is None or (
        choice.var_files in ((), target.choice.var_files)
        and choice.workspace in (None, target.choice.workspace)
    )
