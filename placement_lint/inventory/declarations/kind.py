"""kind's `Cluster`: a pool of one for each node."""

from collections import Counter
from collections.abc import Iterator

from placement_lint.inventory.declarations import kubeadm
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import hidden, string
from placement_lint.model.document import Field
from placement_lint.model.pool import OS, Pool
from placement_lint.sources.embedded import embedded_documents

_CONTROL_PLANE = "control-plane"


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    cluster = top["name"].text or "kind"
    nodes = top["nodes"].items() or [top["nodes"]]  # With none, kind makes one control plane.
    for_all = _patches(top)
    seen: Counter[str] = Counter()
    for node in nodes:
        role = node["role"].text or _CONTROL_PLANE
        seen[role] += 1
        name = f"{cluster}-{role}{seen[role] if seen[role] > 1 else ''}"
        at = node["role"] or node or top["kind"]
        draft = Draft(at, "kind node", name, cluster=cluster, min_size=1, max_size=1)
        draft.label(OS, at, "linux")
        draft.add_labels(node["labels"], set_by="kubelet")
        review(draft, "kind node", node)
        founds_cluster = role == _CONTROL_PLANE and seen[role] == 1
        stage = "InitConfiguration" if founds_cluster else "JoinConfiguration"
        own_taints = _apply(draft, for_all + _patches(node), stage)
        if string(node["role"]) is None:
            draft.leave_open()
        elif role == _CONTROL_PLANE:
            # kind lifts the taint from a cluster's only node.
            draft.make_control_plane(at, "kubeadm" if len(nodes) > 1 and not own_taints else "")
        yield draft.declared()


def _patches(holder: Field) -> list[Field | None]:
    """The patches to kubeadm's config, with None for one that may matter and cannot be read."""
    patches: list[Field | None] = []
    for text in holder["kubeadmConfigPatches"].items():
        documents = embedded_documents(text)
        patches += [document.top for document in documents]
        if not documents and (hidden(text) or "nodeRegistration" in text.raw):
            patches.append(None)
    json_patches = holder["kubeadmConfigPatchesJSON6902"].items()
    return patches + [None for patch in json_patches if "nodeRegistration" in patch["patch"].raw]


def _apply(draft: Draft, patches: list[Field | None], stage: str) -> bool:
    """Whether any patch sets the taints. They are merge patches, so the last list stands."""
    own_taints = False
    for patch in patches:
        if patch is None:
            draft.leave_open()
            own_taints = True
        elif patch["kind"].raw == stage:
            if patch.at("nodeRegistration.taints"):
                draft.taints.clear()
            own_taints |= kubeadm.register(draft, patch["nodeRegistration"])
    return own_taints


DECLARATIONS = (Declaration("Cluster", ("kind.x-k8s.io",), _read),)
