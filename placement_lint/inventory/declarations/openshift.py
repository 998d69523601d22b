"""OpenShift's `MachineSet`, sized by its `MachineAutoscaler`."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.reading import first
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, ZONE, Pool

_CLUSTER = "machine.openshift.io/cluster-api-cluster"
_AUTOSCALED = "machine.openshift.io/cluster-api-autoscaler-node-group-{}-size"


def _read(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    machine = top.at("spec.template")
    provider = machine.at("spec.providerSpec.value")
    draft = draft_of(top, "MachineSet", "openshift")
    machine_labels = machine.at("metadata.labels")
    draft.cluster = first(top.at("metadata.labels")[_CLUSTER], machine_labels[_CLUSTER]).text or ""
    system = machine_labels["machine.openshift.io/os-id"]
    draft.label_os(system)
    _add_machine(draft, provider)
    # The role comes from the Ignition config, which administrators rarely replace.
    if provider.at("userDataSecret.name").raw.startswith("worker-user-data"):
        draft.label("node-role.kubernetes.io/worker", draft.at, "")
    draft.add_labels(machine.at("spec.metadata.labels"))
    draft.add_taints(taints.from_objects(machine.at("spec.taints")))
    if system.raw == "Windows":
        draft.platform_taint("OpenShift", system, "os", "Windows")
    _resize(draft, top, neighbours)
    review(draft, "MachineSet", top)
    yield draft.declared()


def _add_machine(draft: Draft, provider: Field) -> None:
    if size := first(provider["instanceType"], provider["machineType"], provider["vmSize"]):
        draft.label_from(INSTANCE_TYPE, size)
    zone = first(provider.at("placement.availabilityZone"), provider["zone"])
    if zone.raw or zone.unknown:
        region = provider["location"]
        prefix = f"{region.raw}-" if provider["vmSize"] else ""  # Azure's zones are numbers.
        draft.label(ZONE, zone, None if zone.unknown or region.unknown else prefix + zone.raw)


def _resize(draft: Draft, top: Field, neighbours: Neighbours) -> None:
    scalers = neighbours.nearest("MachineAutoscaler", draft.name, top, "spec.scaleTargetRef.name")
    annotations = top.at("metadata.annotations")
    least, most = (annotations[_AUTOSCALED.format(end)] for end in ("min", "max"))
    if len(scalers) == 1:
        draft.resize(scalers[0].at("spec.minReplicas"), scalers[0].at("spec.maxReplicas"))
    elif most:
        draft.resize(least, most)
    elif not scalers:
        draft.resize(top.at("spec.replicas"), top.at("spec.replicas"))


DECLARATIONS = (
    Declaration(
        "MachineSet",
        ("machine.openshift.io",),
        _read,
        required=("spec.selector", "spec.template.spec.providerSpec"),
        taint_lists=("spec.template.spec.taints",),
    ),
    Declaration("MachineAutoscaler", ("autoscaling.openshift.io",)),
)
