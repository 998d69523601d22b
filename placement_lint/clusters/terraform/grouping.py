"""Which of Terraform's pools are in one cluster."""

from collections.abc import Iterable

from placement_lint.clusters.site import environments_in
from placement_lint.clusters.terraform.made import Made
from placement_lint.clusters.terraform.names import name_all
from placement_lint.model.origins import terraform_target
from placement_lint.model.pool import Pool


def made_of(pools: Iterable[Pool]) -> list[Made]:
    """By name. Pools that are not from Terraform are left out."""
    groups: dict[tuple[str, str], Made] = {}
    deployed = []
    for pool in pools:
        target = terraform_target(pool.at.document)
        if target and pool.at.document.kind:
            deployed.append((pool, target))
        elif target:
            key = (str(target), "" if target.cluster else pool.cluster)
            groups.setdefault(key, Made([target], pool.cluster)).pools.append(pool)
    made = [one for one in groups.values() if one.home.cluster]
    for added in (one for one in groups.values() if not one.home.cluster):
        owners = [one for one in made if _may_own(one, added)]
        if len(owners) == 1:
            owners[0].targets += added.targets
            owners[0].pools += added.pools
        else:
            made.append(added)
    name_all(made)
    for pool, target in deployed:
        claims = {one: one.claim_deployed(target) for one in made}
        best = max(claims.values(), default=0)
        for one in (one for one, claim in claims.items() if claim == best > 0):
            one.pools.append(pool)
        if not best and (twin := next((m for m in made if m.home == target), None)):
            twin.pools.append(pool)
        elif not best:
            made.append(Made([target], "" if "." in target.cluster else target.cluster, [pool]))
            name_all(made)
    return sorted(made, key=lambda one: one.name)


def _may_own(cluster: Made, added: Made) -> bool:
    """Whether a root that makes only pools may add them to this cluster."""
    both = (cluster.home, added.home)
    ours, theirs = (environments_in(f"{one.folder}/{one.environment}") for one in both)
    is_elsewhere = cluster.home.folder != added.home.folder
    return (
        (cluster.called == added.called if added.called else is_elsewhere)
        and cluster.pools[0].platform == added.pools[0].platform
        and len({one.environment for one in both} - {""}) < 2
        and (ours == theirs or not (ours and theirs))
    )
