"""Stand-ins for public modules: the resources that each makes of its inputs, written in HCL.

A stand-in's variables need no block, and are null unless given. It also gets `var.source`, and
`var.version` as a number: 18.31 for `~> 18.31`, or null if the call names none.

A resource may have attributes that its provider lacks: `given` is an object among the inputs, of
whose keys the module `reads` some and passes over the rest; `user_data` reaches the kubelet.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from pathlib import Path

from placement_lint.model.tree import Span
from placement_lint.terraform.folders import Folder
from placement_lint.terraform.values import Null, Number, Text, Value

_Inputs = Callable[[str], Value | None]

# Each stand-in, with the module's addresses in a registry and in git. The first match counts.
_EKS = r"terraform-aws-modules/(eks/aws|terraform-aws-eks(\.git)?)"
_SOURCES = {
    "eks_node_group": _EKS + r"\W.*eks-managed-node-group",
    "eks_fargate_profile": _EKS + r"\W.*fargate-profile",
    "eks": _EKS + r"/*(\.)?($|\?)",
    "gke_node_pool": r"terraform-google-modules/[\w-]*kubernetes-engine\W.*gke-node-pool",
    "gke": r"terraform-google-modules/[\w-]*kubernetes-engine(/google|\.git)?"
    r"(/*($|\?)|//modules/(beta-)?(autopilot-)?(private|public|safer)-cluster)",
    "aks": r"azure/(aks/azurerm|terraform-azurerm-aks(\.git)?)(//v4)?/*($|\?)",
    "aks_avm": r"azure/[\w-]*avm-res-containerservice-managedcluster(/azurerm|\.git)?/*($|\?)",
    "cloudposse_node_group": r"cloudposse/(eks-node-group/aws|terraform-aws-eks-node-group)",
    "kube_hetzner": r"kube-hetzner/(kube-hetzner/hcloud|terraform-hcloud-kube-hetzner)",
    "blueprints_addons": r"aws-ia/(terraform-aws-)?eks-blueprints-addons(/aws|\.git)?/*($|\?)",
    "blueprints_addon": r"aws-ia/(terraform-aws-)?eks-blueprints-addon(/aws|\.git)?/*($|\?)",
}
# Inputs that only one public module has. A fork or a wrapper of it takes them by the same names.
_TELLING_INPUTS = {
    "eks_managed_node_groups": "terraform-aws-modules/eks/aws",
    "node_pools_labels": "terraform-google-modules/kubernetes-engine/google",
    "node_pools_taints": "terraform-google-modules/kubernetes-engine/google",
}
_VERSION = re.compile(r"([<>=~!]*)\s*v?([0-9]{1,4})(?:\.([0-9]{1,2}))?[\w.-]*")
_PINNED = re.compile(r"[?&](?:ref|version)=(?:tags/)?(v?[0-9]{1,4}\.[0-9.]+)")


@cache
def name_for(source: str) -> str | None:
    return next((name for name, form in _SOURCES.items() if re.search(form, source.lower())), None)


def wrapped(given: _Inputs) -> str:
    """The public module whose inputs an unknown one is given, or the empty string."""
    return next((source for name, source in _TELLING_INPUTS.items() if given(name)), "")


@cache
def _text(name: str) -> str:
    return Path(__file__).with_name(f"{name}.tf").read_text("utf-8")


@cache
def types_of(source: str) -> list[str]:
    """The types of the resources that a module's stand-in may make."""
    name = name_for(source)
    text = _text(name) if name else ""
    inner = (kind for one in re.findall(r'source += "(.*)"', text) for kind in types_of(one))
    return [*re.findall(r'^resource "(\w+)"', text, re.M), *inner]


def stand_in(source: str, path: str, at: Span) -> Folder | None:
    """All that it adds to the caller's values is placed `at` the call."""
    name = name_for(source)
    return Folder(path, {name: _text(name)}, {}, at) if name else None


def inputs(source: str, given: _Inputs, at: Span, is_wrapper: bool = False) -> _Inputs:
    """A wrapper's version says nothing of the module inside it."""

    def version() -> Value:
        written, pinned = given("version"), _PINNED.search(source)
        text = pinned[1] if pinned else written.value if isinstance(written, Text) else ""
        bounds = {sign: (major, minor) for sign, major, minor in _VERSION.findall(text)}
        is_open = bounds.keys() <= {">", ">=", "!="}
        least = next((bounds[sign] for sign in ("", "=", "~>", ">=", ">") if sign in bounds), None)
        if least is None or is_open or is_wrapper:
            return Null(at)
        return Number(at, int(least[0]) + Fraction(int(least[1] or 0), 100))

    def look_up(name: str) -> Value | None:
        if name == "source":
            return Text(at, source)
        return version() if name == "version" else given(name)

    return look_up
