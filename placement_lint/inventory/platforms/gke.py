"""A GKE node pool. Config Connector spells Terraform's fields in camel case; one reader serves."""

import re
from dataclasses import replace

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import block, count, first, hidden, said, string, strings
from placement_lint.model.document import Field
from placement_lint.model.pool import ARCH, AUTOPILOT, INSTANCE_TYPE, ZONE, Pool

_GPU = "nvidia.com/gpu"
_ACCELERATOR = "cloud.google.com/gke-accelerator"
_NODE_POOL = "cloud.google.com/gke-nodepool"
_SANDBOX = "sandbox.gke.io/runtime"
_ARM_FAMILIES = ("t2a-", "c4a-", "n4a-", "a4x-")
_GPU_FAMILIES = ("a2-", "a3-", "a4-", "a4x-", "g2-", "g4-")
_TPU_FAMILIES = ("ct", "tpu")


def node_pool(draft: Draft, spec: Field, name: Field | str) -> Pool:
    config = block(_get(spec, "node_config"))
    draft.platform = "gke"
    if isinstance(name, str):
        draft.label(_NODE_POOL, draft.at, name)
    else:
        draft.label(_NODE_POOL, name or draft.at, name.text)
    draft.label_os(_get(config, "image_type"))
    draft.label_from(ZONE, _get(spec, "node_locations"))
    draft.add_labels(config["labels"])
    # Config Connector's schema takes any string as the effect, so neither spelling is ruled out.
    draft.add_taints(taints.from_objects(config["taint"], taints.UPPER_CASE | taints.KUBERNETES))
    for choice in ("spot", "preemptible"):
        if config[choice].boolean:
            draft.label(f"cloud.google.com/gke-{choice}", config[choice], "true")
        elif hidden(config[choice]):
            draft.may_have(f"cloud.google.com/gke-{choice}", draft.at)
    _add_machine(draft, config)
    _add_gpu(draft, _get(config, "guest_accelerator"), _get(config, "machine_type"))
    _add_sandbox(draft, block(_get(config, "sandbox_config")))
    _resize(draft, spec)
    draft.limit_pods(_get(spec, "max_pods_per_node"))
    draft.not_labels(_get(config, "resource_labels"))
    return draft.declared()


def from_flags(draft: Draft, flags: Field, name: str | None) -> Pool:
    """What `gcloud` makes. Its counts are for each zone, so its size stays unknown."""
    draft.platform = "gke"
    draft.label(_NODE_POOL, draft.at, name)
    draft.label_os(flags["image-type"])
    for choice in filter(flags.__contains__, ("spot", "preemptible")):
        draft.label(f"cloud.google.com/gke-{choice}", flags[choice], "true")
    _add_machine(draft, flags)
    if accelerator := flags["accelerator"]:
        draft.label(_ACCELERATOR, accelerator, None)
        draft.devices[_GPU] = None
        draft.platform_taint("GKE", accelerator, _GPU, "present")
    else:
        _add_gpu(draft, accelerator, flags["machine-type"])
    if flags["sandbox"]:
        draft.leave_open(flags["sandbox"], "--sandbox is not evaluated")
    return draft.declared()


def autopilot(draft: Draft) -> Pool:
    """Autopilot makes whatever node a pod asks for."""
    draft.kind, draft.platform = AUTOPILOT, "gke"
    draft.leave_open()
    return draft.declared()


def has_gpus(pool: Pool) -> bool:
    return pool.platform == "gke" and _ACCELERATOR in pool.labels and not pool.beside


def without_gpu_taint(pool: Pool) -> Pool:
    """GKE taints a GPU pool only in a cluster that has a pool without GPUs."""
    return replace(pool, taints=tuple(t for t in pool.taints if t.key != _GPU or not t.added_by))


def _get(mapping: Field, snake_case: str) -> Field:
    camel_case = re.sub("_(.)", lambda match: match[1].upper(), snake_case)
    return first(mapping[snake_case], mapping[camel_case], mapping[snake_case.replace("_", "-")])


def _add_machine(draft: Draft, config: Field) -> None:
    machine = _get(config, "machine_type")
    draft.label_from(INSTANCE_TYPE, machine)
    draft.unknown_taints |= hidden(machine) or machine.raw.startswith(_TPU_FAMILIES)
    if machine.raw.startswith(_ARM_FAMILIES):
        draft.label(ARCH, machine, "arm64")
        if _get(block(_get(config, "taint_config")), "architecture_taint_behavior").raw != "NONE":
            draft.platform_taint("GKE", machine, ARCH, "arm64")
    if "windows" in (image := _get(config, "image_type")).raw.lower():
        draft.platform_taint("GKE", image, "node.kubernetes.io/os", "windows")


def _add_gpu(draft: Draft, accelerators: Field, machine: Field) -> None:
    gpu = block(accelerators)
    if hidden(accelerators) or hidden(gpu["count"]):
        draft.may_have(_ACCELERATOR, draft.at)
        draft.devices[_GPU] = None
        draft.unknown_taints = True
    elif gpu and gpu["count"].integer != 0:
        draft.label_from(_ACCELERATOR, gpu["type"])
        sharing = block(_get(gpu, "gpu_sharing_config"))
        is_split = said(sharing) or string(_get(gpu, "gpu_partition_size")) != ""
        draft.devices[_GPU] = None if is_split else count(gpu["count"])
        draft.platform_taint("GKE", accelerators, _GPU, "present")
    elif machine.raw.startswith(_GPU_FAMILIES):
        draft.label(_ACCELERATOR, machine, None)
        draft.platform_taint("GKE", machine, _GPU, "present")
    else:
        draft.devices[_GPU] = 0


def _add_sandbox(draft: Draft, sandbox: Field) -> None:
    runtime = first(_get(sandbox, "sandbox_type"), sandbox["type"])
    if runtime.raw.lower() == "gvisor":
        draft.label(_SANDBOX, runtime, "gvisor")
        draft.platform_taint("GKE", runtime, _SANDBOX, "gvisor")
    elif said(runtime):
        draft.may_have(_SANDBOX, draft.at)
        draft.unknown_taints = True


def _resize(draft: Draft, spec: Field) -> None:
    """Counts are for each zone, unless they say `total`."""
    scaling = block(spec["autoscaling"])
    if count(total := _get(scaling, "total_max_node_count")):
        draft.resize(_get(scaling, "total_min_node_count"), total)
        return
    if said(scaling):
        draft.resize(_get(scaling, "min_node_count"), _get(scaling, "max_node_count"))
    else:
        draft.resize(_get(spec, "node_count"), _get(spec, "node_count"))
    # With no zones of its own, even a zonal cluster's pool may run in several.
    zones = len(strings(_get(spec, "node_locations")) or ())
    draft.min_size *= zones or 1
    draft.max_size = draft.max_size * zones if zones and draft.max_size is not None else None
