"""kubeadm's `nodeRegistration`, through which Cluster API and kind label and taint their nodes."""

from placement_lint.inventory import taints
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import hidden, said, string
from placement_lint.model.document import Field, is_literal
from placement_lint.model.pool import EVERY_LABEL


def register(draft: Draft, registration: Field) -> bool:
    """Add its labels and taints. True if it sets `taints`, which replaces kubeadm's default."""
    arguments = registration["kubeletExtraArgs"]
    if hidden(arguments):
        draft.leave_open()
    for flag in _flags(arguments, "node-labels"):
        add_flag_labels(draft, flag)
    for flag in _flags(arguments, "register-with-taints"):
        draft.add_taints(taints.from_flag(flag))
    draft.add_taints(taints.from_objects(registration["taints"]))
    return said(registration["taints"])


def _flags(arguments: Field, name: str) -> list[Field]:
    """Older versions have a mapping of arguments, and newer ones a list of `{name, value}`."""
    if arguments.is_mapping:
        return [arguments[name]] if arguments[name] else []
    return [item["value"] for item in arguments.items() if item["name"].raw == name]


def add_flag_labels(draft: Draft, flag: Field) -> None:
    """The kubelet's `--node-labels`: `key=value`, joined by commas."""
    if string(flag) is None and not flag.raw:
        draft.open_labels.append(EVERY_LABEL)
    for pair in filter(None, flag.raw.split(",")):
        key, _, value = pair.strip().partition("=")
        if is_literal(key):
            draft.label(key, flag, value if is_literal(value) else None, "kubelet")
        else:
            draft.open_labels.append(EVERY_LABEL)
