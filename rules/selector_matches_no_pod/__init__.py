from collections.abc import Iterable, Iterator, Sequence

from placement_lint.rule_api import Document, Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import listed, near_spelling
from placement_lint.rule_api.names import REVISION
from placement_lint.rule_api.questions import may_look_in, meets, selects
from placement_lint.rule_api.values import Plain, Pod, PodTerm, Selector, Spread, Workload

_EFFECTS = {
    "affinity": "can never be met",
    "anti-affinity": "repels nothing",
    "spread": "spreads nothing",
}


@rule("selector-matches-no-pod", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    pod = placement.pod
    if "labels" in pod.unknown or placement.workload.live:
        return
    rules: list[Sequence[PodTerm | Spread]] = [pod.affinity, pod.anti_affinity, pod.spreads]
    for kind, constraints in zip(_EFFECTS, rules, strict=True):
        for constraint in constraints:
            if problem := _judge(placement, kind, constraint):
                yield problem


def _judge(placement: Placement, kind: str, constraint: PodTerm | Spread) -> Problem | None:
    workload, pod, selector = placement.workload, placement.pod, constraint.selector
    at, subject = constraint.at["labelSelector"], f"The {kind} of {workload}"
    strands = placement.stranded_by(constraint.at) and kind == "affinity"
    harm = placement.severity if strands else Severity.WARNING
    severity = harm if constraint.required and workload.complete else Severity.NOTE
    own: Plain = {
        "labelSelector": {"matchLabels": {k: v for k, v in pod.labels.items() if v != REVISION}}
    }
    if selector is None or (kind == "spread" and not selector and not constraint.match_label_keys):
        message = f"{subject} selects no pods, so it {_EFFECTS[kind]}."
        return Problem(at, message, "Select the pods it is about:", severity, own, strands=strands)
    if selects(selector, pod.labels) and _in_reach(placement, constraint, workload):
        return _rewritten(placement, kind, constraint) if kind != "spread" else None
    matching = [w for w in _candidates(placement, selector) if selects(selector, w.pod.labels)]
    if any(_in_reach(placement, constraint, other) for other in matching):
        return None
    wanted = listed(map(str, selector))
    if matching and isinstance(constraint, PodTerm):
        other = min(matching, key=str)
        return Problem(
            at,
            f"{subject} looks for {wanted} in the wrong namespace, so it {_EFFECTS[kind]}: "
            f"{other} has those labels.",
            "Name the namespace in the term:",
            severity,
            {"namespaces": [other.pod.namespace]},
            (Related(other.document.top.at("metadata.namespace"), "it runs here"),),
            strands=strands,
        )
    near = _near_own(selector, pod)
    return Problem(
        at,
        f"{subject} looks for {wanted}, which matches neither its own pods nor any known ones, "
        f"so it {_EFFECTS[kind]}.",
        f"Its own pods have {near}:"
        if near
        else "Correct it, unless those pods come from elsewhere.",
        severity if near else Severity.NOTE,
        own if near else None,
        strands=strands and bool(near),
    )


def _rewritten(placement: Placement, kind: str, term: PodTerm | Spread) -> Problem | None:
    """Kustomize puts common labels into a term's `matchLabels`, over what was written there."""
    workload = placement.workload
    if workload.document.origin is None or workload.at.parent is None:
        return None
    selector = term.at.at("labelSelector.matchLabels")
    for key, entry in selector.entries().items():
        setting = entry.trace().field.parent
        if setting is None or setting.name not in ("commonLabels", "pairs"):
            continue
        meant = selector.trace().field[key]
        own = workload.at.parent.at("metadata.labels").trace().field[key].raw
        # With no such label written on the pod, a common label further down may have been its own.
        is_others = own != meant.raw if own else (key, meant.raw) in placement.index.by_pod_label
        if meant.text and meant.text != entry.raw and is_others:
            return Problem(
                entry,
                f"Kustomize writes this label into the {kind} of {workload} too, so it means the "
                f"pod's own kind, {key}={entry.raw}, and no longer {key}={meant.raw}.",
                "Write the term with matchExpressions, which Kustomize leaves alone, or set the "
                "label under labels with includeTemplates and without includeSelectors.",
                Severity.WARNING if term.required else Severity.NOTE,
                related=(Related(meant, "this is overwritten"),),
            )
    return None


def _candidates(placement: Placement, selector: Selector) -> Iterable[Workload]:
    index = placement.index
    for demand in selector:
        if demand.operator == "In":
            return [w for v in demand.values for w in index.by_pod_label.get((demand.key, v), ())]
    return placement.cluster.workloads


def _has_namespace(document: Document) -> bool:
    """One that is not written could be any. So could a chart's, rendered with Helm's default."""
    supposed = document.origin is not None and not document.origin.namespace
    return document.namespace not in ("", "default" if supposed else "")


def _in_reach(placement: Placement, constraint: PodTerm | Spread, other: Workload) -> bool:
    if not (_has_namespace(placement.workload.document) and _has_namespace(other.document)):
        return True
    if isinstance(constraint, Spread):
        return other.pod.namespace == placement.pod.namespace
    return may_look_in(placement, constraint, other.pod.namespace)


def _near_own(selector: Selector, pod: Pod) -> str:
    """The pod's own labels that the selector seems to have meant, if it is near in all."""
    near = []
    for demand in (d for d in selector if not meets(d, pod.labels.get(d.key))):
        own = pod.labels.get(demand.key)
        if demand.operator != "In" or not own or not near_spelling(own, demand.values, 0.6):
            return ""
        near.append(f"{demand.key}={own}")
    return listed(near)
