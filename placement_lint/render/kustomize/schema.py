"""Whether a build can do without the OpenAPI schema of Kubernetes.

Kustomize loads it for the first strategic merge patch, which takes three quarters of a small
build's time. It only says which lists of the built-in kinds merge by key.
"""

import re

from placement_lint.model.document import Document, Field
from placement_lint.render.kustomize.history import Histories

EMPTY = b'{"definitions": {}}'
_NOT_FOLLOWED = ("configurations", "crds", "generators", "openapi", "transformers", "validators")
_PLAIN_KINDS = ("ConfigMap", "Namespace", "Secret", "ServiceAccount")
_CUSTOM_GROUP = re.compile(
    r"""(?! (?: admissionregistration | api\w+ | authentication | (?:rbac\.)?authorization
          | certificates | coordination | discovery | events | \w+\.apiserver | networking | node
          | resource | scheduling | storage\w* ) \.k8s\.io$ )
    [\w-]+ (?: \.[\w-]+ )+""",
    re.X,
)
# A target that names one of these needs no group to miss every built-in object.
_CUSTOM_KINDS = ("Application", "ApplicationSet", "HelmRelease", "Kustomization")


def is_spared(histories: Histories) -> bool:
    """Whether it has strategic merge patches, and the schema has no say in any."""
    family = histories.family
    if any(member[name] for member in family for name in _NOT_FOLLOWED):
        return False
    patches = {p: histories.patch_documents(p) for member in family for p in member.patches}
    merges = [(d, p.target) for p, some in patches.items() for d in some if not d.top.is_list]
    return bool(merges) and all(patches.values()) and all(_needs_none(*one) for one in merges)


def _needs_none(patch: Document, target: Field) -> bool:
    kind, group = (target["kind"].raw, target["group"].raw) if target else (patch.kind, patch.group)
    if kind in _PLAIN_KINDS:
        return not any(field.is_list for field in patch.top.walk())
    return kind in _CUSTOM_KINDS or bool(_CUSTOM_GROUP.fullmatch(group))
