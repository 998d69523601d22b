"""Cluster API: machines bootstrapped by kubeadm, and the managed pools of EKS and AKS."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations import kubeadm
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.platforms import aks, eks
from placement_lint.inventory.reading import first, string
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, ZONE, Pool

_AUTOSCALED = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-{}-size"
_PROPAGATED_DOMAINS = (".node-restriction.kubernetes.io", ".node.cluster.x-k8s.io")
_REGISTRATIONS = {
    "KubeadmConfigTemplate": "spec.template.spec.joinConfiguration.nodeRegistration",
    "KubeadmConfig": "spec.joinConfiguration.nodeRegistration",
}
_JOIN, _INIT = (
    f"spec.kubeadmConfigSpec.{stage}Configuration.nodeRegistration" for stage in ("join", "init")
)
_MANAGED_POOLS = ("AWSManagedMachinePool", "AzureManagedMachinePool")


def _machines(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    template = top.at("spec.template")
    infrastructure = template.at("spec.infrastructureRef")
    provider = infrastructure["kind"].raw
    if provider in _MANAGED_POOLS and neighbours.nearest(provider, infrastructure["name"].raw, top):
        return  # That object declares the pool.
    draft = _draft(top)
    _add_machine(draft, template)
    bootstrap = template.at("spec.bootstrap.configRef")
    kind = bootstrap["kind"].raw
    if kind in _REGISTRATIONS and (config := neighbours.only(kind, bootstrap["name"].raw, top)):
        kubeadm.register(draft, config.at(_REGISTRATIONS[kind]))
        review(draft, "KubeadmConfigSpec", config.at(_REGISTRATIONS[kind].rsplit(".", 2)[0]))
    else:
        draft.leave_open(bootstrap, "its bootstrap config is not among the files, or not kubeadm's")
    if infrastructure_object := neighbours.only(provider, infrastructure["name"].raw, top):
        _add_instance_type(draft, infrastructure_object)
    # Azure's failure domains are bare numbers, which its nodes prefix with the region.
    domain = first(template.at("spec.failureDomain"), top.at("spec.failureDomains"))
    if domain and provider.startswith(("AWS", "GCP")):
        draft.label_from(ZONE, domain)
    annotations, replicas = top.at("metadata.annotations"), top.at("spec.replicas")
    draft.resize(*(annotations[_AUTOSCALED.format(end)] or replicas for end in ("min", "max")))
    review(draft, "Machines", top)
    yield draft.declared()


def _control_plane(top: Field, _: Neighbours) -> Iterator[Pool]:
    """The first machine registers by the init settings, and each later one by the join ones."""
    draft = _draft(top)
    _add_machine(draft, top.at("spec.machineTemplate"))
    init, join = top.at(_INIT), top.at(_JOIN)
    own_taints = kubeadm.register(draft, first(join, init))
    if init and join and init["taints"].data != join["taints"].data:
        draft.taints.clear()
        draft.unknown_taints = own_taints = True
    draft.make_control_plane(draft.at, "" if own_taints else "kubeadm")
    draft.resize(top.at("spec.replicas"), top.at("spec.replicas"))
    review(draft, "KubeadmControlPlane", top)
    review(draft, "KubeadmConfigSpec", top.at("spec.kubeadmConfigSpec"))
    yield draft.declared()


def _aws_managed(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec, draft = top["spec"], _draft(top)
    eks.managed_group(
        draft,
        name=spec["eksNodegroupName"],
        image=spec["amiType"],
        instance_types=spec["instanceType"],
        capacity_type=spec["capacityType"],
    )
    draft.label_from(ZONE, spec["availabilityZones"])
    draft.add_labels(spec["labels"])
    draft.add_taints(taints.from_objects(spec["taints"], taints.HYPHENATED))
    draft.resize(spec.at("scaling.minSize"), spec.at("scaling.maxSize"))
    review(draft, "AWSManagedMachinePool", top)
    yield draft.declared()


def _azure_managed(top: Field, _: Neighbours) -> Iterator[Pool]:
    spec, draft = top["spec"], _draft(top)
    draft.add_taints(taints.from_objects(spec["taints"]))
    aks.agent_pool(
        draft,
        name=spec["name"] or draft.at,
        size=spec["sku"],
        os=spec["osType"],
        priority=spec["scaleSetPriority"],
        mode=spec["mode"],
    )
    draft.add_labels(spec["nodeLabels"])
    draft.resize(spec.at("scaling.minSize"), spec.at("scaling.maxSize"))
    draft.limit_pods(spec["maxPods"])
    review(draft, "AzureManagedMachinePool", top)
    yield draft.declared()


def _draft(top: Field) -> Draft:
    draft = draft_of(top, top.document.kind)
    label = top.at("metadata.labels")["cluster.x-k8s.io/cluster-name"]
    draft.cluster = first(top.at("spec.clusterName"), label).text or ""
    return draft


def _add_instance_type(draft: Draft, template: Field) -> None:
    spec = template.at("spec.template.spec")
    draft.label_from(INSTANCE_TYPE, first(spec["instanceType"], spec["vmSize"]))


def _add_machine(draft: Draft, machine: Field) -> None:
    """What a Machine passes on to its node: its taints, and its labels of a few domains."""
    for key, value in machine.at("metadata.labels").entries().items():
        domain = "." + key.partition("/")[0]
        if domain == ".node-role.kubernetes.io" or domain.endswith(_PROPAGATED_DOMAINS):
            draft.label(key, value, string(value))
    for taint in taints.from_objects(machine.at("spec.taints")):
        if taint and taint.at["propagation"].raw == "OnInitialization":
            draft.startup_taints += (taint,)
        else:
            draft.add_taints([taint])


_CORE, _INFRASTRUCTURE = ("cluster.x-k8s.io",), ("infrastructure.cluster.x-k8s.io",)
_MACHINES = (
    "spec.clusterName",
    "spec.template.spec.bootstrap",
    "spec.template.spec.infrastructureRef",
)

DECLARATIONS = (
    Declaration("MachineDeployment", _CORE, _machines, required=_MACHINES),
    Declaration("MachinePool", _CORE, _machines, required=_MACHINES),
    Declaration(
        "KubeadmControlPlane",
        ("controlplane.cluster.x-k8s.io",),
        _control_plane,
        required=("spec.version", "spec.machineTemplate"),
        taint_lists=(f"{_INIT}.taints", f"{_JOIN}.taints"),
    ),
    *(
        Declaration(kind, ("bootstrap.cluster.x-k8s.io",), taint_lists=(f"{route}.taints",))
        for kind, route in _REGISTRATIONS.items()
    ),
    *(Declaration(f"{cloud}MachineTemplate", _INFRASTRUCTURE) for cloud in ("AWS", "Azure", "GCP")),
    Declaration("AWSManagedMachinePool", _INFRASTRUCTURE, _aws_managed),
    Declaration(
        "AzureManagedMachinePool",
        _INFRASTRUCTURE,
        _azure_managed,
        required=("spec.mode", "spec.sku"),
        taint_lists=("spec.taints",),
    ),
)
