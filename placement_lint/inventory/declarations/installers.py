"""The configs of k3s, RKE2, RKE and k0sctl, and the Ansible variables that stand for them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from placement_lint.inventory import taints
from placement_lint.inventory.declarations import kubeadm
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import Draft
from placement_lint.model.document import Field
from placement_lint.model.pool import CONTROL_PLANE, EVERY_LABEL, HOSTNAME, MASTER, OS, Pool

_ROLES = "node-role.kubernetes.io/"
_VARIABLES = re.compile(r"(^|/)(group|host)_vars/([^/]+?)(\.ya?ml$|/)")
_SERVER = re.compile(r"server|master|control")
_WORKER = re.compile(r"agent|worker")


def _draft(at: Field, kind: str, name: str, own_labels: tuple[str, ...] = ()) -> Draft:
    draft = Draft(at, kind, name)
    draft.label(OS, at, "linux")
    draft.open_labels += own_labels
    return draft


def _add_pairs(draft: Draft, labels: Field) -> None:
    """A mapping, or one or more of `key=value`."""
    if labels.is_mapping:
        draft.add_labels(labels)
        return
    for item in labels.items() or filter(None, [labels]):
        if item.is_mapping:
            draft.open_labels.append(EVERY_LABEL)
        elif not item.is_list:
            kubeadm.add_flag_labels(draft, item)


def _settings(top: Field) -> Iterator[tuple[Field, Field]]:
    """The labels and taints of a `config.yaml`, of a variable that holds one, or of Kubespray."""
    document = top.document
    if document.host is not None or document.origin:
        return
    holders = [at for key, at in top.entries().items() if key.startswith(("k3s", "rke2"))]
    for holder in (top, *holders):
        if "node-label" in holder.entries() or "node-taint" in holder.entries():
            yield holder["node-label"], holder["node-taint"]
    if _VARIABLES.search(document.path):
        for prefix in ("", "k3s_", "rke2_"):
            pair = top[f"{prefix}node_labels"], top[f"{prefix}node_taints"]
            if any(field.children() for field in pair):
                yield pair


def _name_of(file: PurePosixPath) -> str:
    """k3s and RKE2 call every such file `config.yaml`."""
    stem = file.name.partition(".")[0]
    return file.parent.name or file.name if stem == "config" else stem


def _configured(top: Field, _: Neighbours) -> Iterator[Pool]:
    path = top.document.path
    group = _VARIABLES.search(path)
    for labels, tainted in _settings(top):
        at = labels or tainted
        variable = str(at.parent.name) if at.parent is not None else ""
        name = group[3] if group else _name_of(PurePosixPath(path))
        draft = _draft(at, "node config", f"{name} {variable}".strip(), ("k3s.io/", "rke2.io/"))
        role = variable if _SERVER.search(variable) or _WORKER.search(variable) else name
        if _SERVER.search(role) or not _WORKER.search(role):
            draft.may_have(CONTROL_PLANE, at)
            draft.may_have(MASTER, at)
        draft.one_off = not group
        if group and group[2] == "host":
            draft.min_size = draft.max_size = 1
        _add_pairs(draft, labels)
        draft.add_taints(taints.from_flag(tainted) if tainted.raw else taints.from_strings(tainted))
        yield draft.declared()


def _is_rke(top: Field) -> bool:
    nodes = top["nodes"].items()
    return bool(nodes) and all(node["address"] and node["role"].is_list for node in nodes)


def _rke(top: Field, _: Neighbours) -> Iterator[Pool]:
    """Each file is a cluster, and most go by their folder's name."""
    folders = [step for step in top.document.path.split("/")[:-1] if step != "rke"]
    for node in top["nodes"].items():
        name, roles = node["hostname_override"] or node["address"], node["role"]
        draft = _draft(name, "RKE node", name.raw, ("cattle.io/",))
        draft.min_size, draft.max_size, draft.listed = 1, 1, True
        draft.cluster = top["cluster_name"].text or "".join(folders[-1:])
        draft.label(HOSTNAME, name, name.text)
        for role in roles.strings:
            draft.label(_ROLES + role, roles, "true")
        draft.add_labels(node["labels"])
        draft.add_taints(taints.from_objects(node["taints"]))
        if "worker" not in roles and "controlplane" in roles:
            draft.platform_taint("RKE", roles, _ROLES + "controlplane", "true")
        if "worker" not in roles and "etcd" in roles:
            draft.add_taints([taints.from_text(roles, f"{_ROLES}etcd=true:NoExecute")])
        yield draft.declared()


def _k0sctl(top: Field, _: Neighbours) -> Iterator[Pool]:
    """A plain controller is no node."""
    for host in top.at("spec.hosts").items():
        role = host["role"]
        if role.raw == "controller":
            continue
        name = host["hostname"] or host.at("ssh.address") or role
        draft = _draft(name, "k0s host", name.raw, ("node.k0sproject.io/",))
        draft.min_size, draft.max_size, draft.listed = 1, 1, True
        draft.cluster = top.at("metadata.name").text or ""
        flags = host["installFlags"]
        if role.raw != "worker":
            draft.label(CONTROL_PLANE, role, "true")
            # The key of its taint depends on the version.
            draft.unknown_taints = not (host["noTaints"].boolean or role.raw == "single")
        if not flags.literal or any(re.search("label|taint", flag) for flag in flags.strings):
            draft.leave_open(flags, "installFlags are not evaluated")
        yield draft.declared()


DECLARATIONS = (
    Declaration(
        "", ("",), _configured, recognises=lambda top: next(_settings(top), None) is not None
    ),
    Declaration("", ("",), _rke, recognises=_is_rke),
    Declaration("Cluster", ("k0sctl.k0sproject.io",), _k0sctl),
)
