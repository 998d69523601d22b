"""The pools in Terraform's source, in each environment of each root module."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from placement_lint.inventory.platforms import eks
from placement_lint.inventory.terraform.declared import Declared
from placement_lint.inventory.terraform.resources import (
    GKE_POOL,
    KINDS,
    SELF_MANAGED,
    other_nodes,
)
from placement_lint.inventory.terraform.shaping import shaped
from placement_lint.model.document import Field, is_literal
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Unreadable
from placement_lint.model.pool import KARPENTER, Inventory, Pool
from placement_lint.model.tree import Span
from placement_lint.sources.documents import place
from placement_lint.sources.parser import ParseError
from placement_lint.terraform.environment import (
    REPAIR,
    Environment,
    Query,
    Resource,
    dotted,
    gap_for,
    gap_for_break,
    targets,
)
from placement_lint.terraform.project import Project
from placement_lint.terraform.trees import Evaluated
from placement_lint.terraform.values import Number, Text, Unknown

POOLS = Query(
    frozenset(KINDS),
    calls=re.compile(
        r"\b(?!num_)(\w*node_(pools|groups|labels|taints|pool_name)|agent_pools|worker_groups|default_node_pool)\b"
        r"|node-?(pool|group)s?\b(?!_)"
    ),
    marks={SELF_MANAGED: "kubernetes.io/cluster/"},
)
_PLACEMENT = re.compile(r"taint|node[-_]?(?:pool|group)")
_ADD_ONS = Query(frozenset({"aws_eks_addon"}))
# What an unknown value beneath each of these keys leaves open.
_SUBJECTS = {
    "taints": "taint taints node_taints kubelet_taints only_critical_addons_enabled priority"
    " guest_accelerator",
    "labels": "labels node_labels kubelet_labels spot preemptible capacity_type",
    "machines": "instance_types instance_type machine_type vm_size size type flavor_name",
    "size": "max_size max_count max_nodes max_node_count total_max_node_count autoscaling",
    "settings": "node_config default_node_pool node_pool pool selector template",
}
_SUBJECT_OF = {key: subject for subject, keys in _SUBJECTS.items() for key in keys.split()}
_KARPENTER = re.compile(r'modules/karpenter|chart\s*=\s*"karpenter"|enable_karpenter\s*=\s*true')
_ANY_NAME = frozenset({"this", "main", "default", "pool", "pools", "primary"})
_TAINT_LISTS = ("taint", "taints", "node_taints", "kubelet_taints")
_EFFECTS = "Correct its key, value or effect: AWS and Google write NO_SCHEDULE, others NoSchedule."
_STATE = "Give the applied nodes with `--nodes`: the output of `terraform show -json`."


def source_inventory(environments: Iterable[Environment]) -> Inventory:
    """Partial, since source does not show what was applied from elsewhere."""
    pools: list[Pool] = []
    gaps: list[Gap] = []
    unreadable: dict[Span, Unreadable] = {}
    for environment in environments:
        found = environment.find(POOLS)
        files = frozenset(environment.files)
        resources = [one for one in found.resources if one.type != "module"]
        pools += _Pools(environment, resources).read()
        for address, why in found.undecided:
            gaps.append(gap_for(why, f"the pools of {address} are not all known", files))
        for call in (one for one in found.resources if one.type == "module"):
            at, reason = call.instance.block.span, "a remote module may make pools"
            gaps.append(Gap("not-evaluated", at.path, at.line, reason, _STATE, files))
        for broken in found.broken:
            unreadable[broken.span] = Unreadable(place(broken.span), "it is not valid HCL", REPAIR)
        said = {(span.path, span.line) for span in unreadable}
        gaps += (gap for gap in environment.unread() if (gap.path, gap.line) not in said)
    return Inventory(tuple(pools), False, gaps=tuple(gaps), unreadable=tuple(unreadable.values()))


def tree_inventory(project: Project) -> Inventory:
    found = source_inventory(project.environments(POOLS))
    reason = "a module that may make pools is called from nowhere in this repository"
    remedy = "Give `--nodes` the root module that calls it, or list it under `accept-gaps`."
    folders = (project.folders.module(path) for path in project.uncalled(POOLS))
    idle = (Gap("not-evaluated", one.main_file, 1, reason, remedy) for one in folders)
    said = {(gap.path, gap.line) for gap in (*found.gaps, *(u.as_gap for u in found.unreadable))}
    broken = map(gap_for_break, project.breaks(_PLACEMENT))
    unsaid = (gap for gap in broken if (gap.path, gap.line) not in said)
    return replace(found, gaps=(*found.gaps, *idle, *unsaid))


class _Pools:
    """The pools of one environment, each with the cluster that it refers to."""

    def __init__(self, environment: Environment, resources: list[Resource]) -> None:
        self._environment, self._resources = environment, resources
        self._clusters = [one for one in resources if not KINDS[one.type].owner]

    def read(self) -> Iterator[Pool]:
        for resource in self._resources:
            cluster, name = self._cluster_of(resource)
            origin = self._environment.origin(cluster.address if cluster else "")
            owner = cluster.instance.arguments if cluster else None
            values = origin.document(shaped(resource.type, resource.instance.arguments, owner)).top
            if resource.type == SELF_MANAGED and not _joins_a_cluster(values):
                continue
            above = cluster.values if cluster else None
            label = origin.document(_label(resource)).top
            own = self._own_pools if resource is cluster else frozenset()
            declared = Declared(
                resource.type,
                resource.address,
                values,
                name,
                above,
                own,
                label,
                self._prefix_delegation if values["max_pods"] else None,
            )
            beside = self._installed | (other_nodes(above) if above else set())
            gaps = tuple(self._gaps(values, origin))
            for pool in KINDS[resource.type].read(declared):
                own_gaps = (*pool.gaps, *gaps, *_invalid_taints(pool, values))
                yield replace(pool, gaps=own_gaps, beside=pool.beside | beside)

    @cached_property
    def _own_pools(self) -> frozenset[str]:
        return frozenset(_name(one) for one in self._resources if one.type == GKE_POOL) - {""}

    @cached_property
    def _prefix_delegation(self) -> Field | None:
        """Only where there is one cluster for the add-on to belong to."""
        add_ons = self._environment.find(_ADD_ONS).resources if len(self._clusters) < 2 else ()
        for add_on in (one for one in add_ons if one.values["addon_name"].raw == "vpc-cni"):
            with suppress(ParseError):
                for document in add_on.documents_in(add_on.values["configuration_values"]):
                    return eks.prefix_delegation(document.top)
        return None

    @cached_property
    def _installed(self) -> frozenset[str]:
        texts = self._environment.module.folder.texts.values()
        has_karpenter = any("karpenter" in text and _KARPENTER.search(text) for text in texts)
        return frozenset([KARPENTER] if has_karpenter else [])

    def _cluster_of(self, resource: Resource) -> tuple[Resource | None, str]:
        """The resource that makes its cluster, if that is in this root, and the cluster's name."""
        kind = KINDS[resource.type]
        if not kind.owner:
            return resource, _name(resource)
        clusters = [one for one in self._clusters if one.type == kind.owner]
        reference = resource.instance.argument(kind.reference)
        said = reference.value if isinstance(reference, Text) else ""
        said = said or (next(targets(reference), "") if reference else "")
        name = "" if "." in said and not isinstance(reference, Text) else said.rpartition("/")[2]
        matching = [
            one
            for one in clusters
            if f"{one.address}.".startswith(f"{said}.") or (name and _name(one) == name)
        ]
        if not matching and not (name and all(map(_name, clusters))):
            matching = clusters if len(clusters) == 1 else []
        # Two clusters in different regions may have one name.
        nearest = max(matching, key=lambda one: _nearness(one, resource), default=None)
        return nearest, _name(nearest) or name if nearest else name

    def _gaps(self, values: Field, origin: Evaluated) -> Iterator[Gap]:
        """Worded without the pool, so that a variable with no value is said once."""
        for field in values.walk():
            why = origin.value(field)
            if isinstance(why, Unknown) and (subject := _subject(field)):
                yield gap_for(why, f"a pool's {subject} cannot be told", self._environment.files)


def _invalid_taints(pool: Pool, values: Field) -> Iterator[Gap]:
    """Those that are known, and that the provider or the cloud will refuse."""
    read = {taint.at.node for taint in (*pool.taints, *pool.startup_taints)}
    holder = next((at for at in pool.at.ancestors() if isinstance(at.name, int)), values)
    lists = (at for at in holder.walk() if at.name in _TAINT_LISTS and "given" not in at.route)
    for taint in (item for one in lists for item in one.items()) if pool.unknown_taints else ():
        if taint.literal and taint.node not in read:
            reason = f"a taint of {pool} is not valid, so its taints are not known"
            yield Gap("unknown-value", taint.span.path, taint.span.line, reason, _EFFECTS)


def _subject(field: Field) -> str:
    """What it leaves open that this field is unknown; empty if that is nothing of weight."""
    keys = [step for step in field.route if isinstance(step, str) and is_literal(step)]
    inside = [key for key in keys[:-1] if _SUBJECT_OF.get(key) in ("taints", "labels")]
    if not keys or keys[0] in ("given", "user_data", "cluster_autoscaling"):
        return "" if keys else "settings"
    is_nested = len(keys) > 1 and keys[-1] in ("size", "type")
    return "" if is_nested and not inside else _SUBJECT_OF.get([*inside, keys[-1]][0], "")


def _name(resource: Resource) -> str:
    instance = resource.instance
    name = instance.argument("name") or instance.argument("label")
    return name.value if isinstance(name, Text) else ""


def _nearness(cluster: Resource, pool: Resource) -> tuple[bool, int]:
    """Whether the pool's reference is written as one to this cluster, and the calls they share."""
    shared = set(cluster.instance.callers()) & set(pool.instance.callers())
    written = dotted(pool.instance.block.body().attributes.get(KINDS[pool.type].reference))
    return written.startswith(".".join(cluster.instance.block.labels) + "."), len(shared)


def _label(resource: Resource) -> Text:
    """The key of the nearest `for_each`, or else the nearest name that says something."""
    chain = [resource.instance, *resource.instance.callers()]
    for one in chain:
        if isinstance(one.key, Text):
            return one.key
        if not one.module.folder.pinned and one.block.labels[-1] not in _ANY_NAME:
            index = f"[{one.key.value}]" if isinstance(one.key, Number) and one.key.value else ""
            return Text(one.block.span, one.block.labels[-1] + index)
    return Text(chain[-1].block.span, chain[-1].block.labels[-1])


def _joins_a_cluster(group: Field) -> bool:
    tags = group["tags"].entries()
    return bool(group["cluster_name"]) or any("kubernetes.io/cluster/" in key for key in tags)
