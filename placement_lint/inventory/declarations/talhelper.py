"""talhelper's `talconfig.yaml`: a pool for each node, with the patches that apply to it."""

import re
from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations import talos
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import first, hidden
from placement_lint.model.document import Field
from placement_lint.model.pool import HOSTNAME, OS, Pool
from placement_lint.sources.embedded import embedded_documents

_PLACING = re.compile(r"labels|taints|allowSchedulingOn", re.IGNORECASE)


def _is_config(top: Field) -> bool:
    nodes = top["nodes"].items()
    return bool(top["clusterName"]) and any(
        node["hostname"] and node["ipAddress"] for node in nodes
    )


def _read(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    for node in top["nodes"].items():
        yield _node(top, node, neighbours)


def _node(top: Field, node: Field, neighbours: Neighbours) -> Pool:
    hostname, leads = node["hostname"], node["controlPlane"]
    role = top["controlPlane" if leads.boolean else "worker"]
    draft = Draft(hostname or node, talos.KIND, hostname.raw or node.dotted, listed=True)
    draft.cluster = top["clusterName"].text or ""
    draft.label(OS, draft.at, "linux")
    if address := node["ipAddress"].text:
        draft.min_size = draft.max_size = address.count(",") + 1
    if draft.max_size == 1 and not node["ignoreHostname"].boolean:
        _label_hostname(draft, hostname)
    # A node's own mapping replaces that of its role whole.
    labels, written = (first(node[name], role[name]) for name in ("nodeLabels", "nodeTaints"))
    is_worker = not leads.boolean and not hidden(leads)
    talos.add_labels(draft, labels, is_worker)
    draft.add_taints(taints.from_map(written))
    allowed = talos.scheduling_setting(top)
    holders = [node, top] if node["overridePatches"].boolean else [role, node, top]
    for entry in (entry for holder in holders for entry in holder["patches"].items()):
        for patch in _patches(draft, entry, neighbours):
            talos.add_patch(draft, patch, is_worker)
            if renamed := first(patch.at("machine.network.hostname"), patch["hostname"]):
                _label_hostname(draft, renamed)
            allowed = talos.scheduling_setting(patch["cluster"]) or allowed
    if hidden(leads):
        draft.leave_open(leads, "its role is not literal")
    elif leads.boolean:
        is_sure = not (hidden(allowed) or draft.unknown_taints)
        draft.make_control_plane(leads, "Talos" if is_sure and not allowed.boolean else "")
        draft.unknown_taints |= hidden(allowed)
    for holder in (role, node):
        review(draft, "talhelper node", holder)
    return draft.declared()


def _label_hostname(draft: Draft, hostname: Field) -> None:
    """Whether a node registers with its domain depends on a setting of the kubelet."""
    name = hostname.text
    draft.label(HOSTNAME, hostname, name.lower() if name and "." not in name else None)


def _patches(draft: Draft, entry: Field, neighbours: Neighbours) -> Iterator[Field]:
    """The merge patches in a string, or in the file that it names after an `@`."""
    if entry.raw.startswith("@"):
        text, documents = neighbours.included(entry.raw[1:], by=entry)
    else:
        text, documents = entry.raw, embedded_documents(entry)
    merges = [document.top for document in documents if document.top.is_mapping]
    if text is None or (len(merges) < max(len(documents), 1) and _PLACING.search(text)):
        draft.leave_open(entry, "a patch is missing, or is no plain merge patch")
    yield from merges


DECLARATIONS = (Declaration("", ("",), _read, recognises=_is_config),)
