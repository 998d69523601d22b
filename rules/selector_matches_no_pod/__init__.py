from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from placement_lint.rule_api import Document, Field, Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import listed, near_spelling, title_of
from placement_lint.rule_api.names import REVISION
from placement_lint.rule_api.questions import may_look_in, meets, selects
from placement_lint.rule_api.values import (
    Budget,
    Plain,
    Pod,
    PodTerm,
    Requirement,
    Selector,
    Spread,
    Workload,
)

_EFFECTS = {
    "affinity": "can never be met",
    "anti-affinity": "repels nothing",
    "spread": "spreads nothing",
}
_NAME_KEYS = ("app", "app.kubernetes.io/name", "k8s-app", "name")
_RELEASE_KEYS = ("release", "app.kubernetes.io/instance")
_OVERRIDES = ("nameOverride", "fullnameOverride", "releaseName", "chart", *_NAME_KEYS)
_KINDRED_KEYS = (
    _NAME_KEYS,
    ("component", "app.kubernetes.io/component"),
    _RELEASE_KEYS,
)
"""Keys that say the same of a pod. A term that is copied from another chart has the wrong one."""


@rule("selector-matches-no-pod", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    pod = placement.pod
    if placement.workload.live:
        return
    if "labels" in pod.unknown:
        yield from _copied_from_another(placement)
        return
    yield from _idle_budgets(placement)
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
    severity = harm if workload.complete else Severity.NOTE
    own: Plain = {
        "labelSelector": {"matchLabels": {k: v for k, v in pod.labels.items() if v != REVISION}}
    }
    if selector is None or (kind == "spread" and not selector and not constraint.match_label_keys):
        message = f"{subject} selects no pods, so it {_EFFECTS[kind]}."
        return Problem(at, message, "Select the pods it is about:", severity, own, strands=strands)
    if selects(selector, pod.labels) and _in_reach(placement, constraint, workload):
        return _rewritten(placement, kind, constraint) if kind != "spread" else None
    matching = [w for w in _candidates(placement, selector) if selects(selector, w.pod.labels)]
    if counted := [other for other in matching if _in_reach(placement, constraint, other)]:
        if kind != "spread" or not _for_its_own(placement, kind, constraint, selector):
            return None
        if "canary" in workload.name:  # It shares the load of those that it counts.
            return None
        message = f"{subject} counts the pods of {min(counted, key=str)}, so it {_EFFECTS[kind]}."
        return Problem(at, message, "Select its own pods:", severity, own)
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
    near = _near_own(selector, pod) or _for_its_own(placement, kind, constraint, selector)
    if _is_supposed(workload.document) and _seeks_another_release(selector, pod):
        near = ""
    if kind == "affinity" and not constraint.required:
        severity = Severity.NOTE  # It seeks other pods, whose name may well resemble its own.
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


def _for_its_own(
    placement: Placement, kind: str, constraint: PodTerm | Spread, selector: Selector
) -> str:
    """The pod's name label, if the rule must be about its replicas, whatever name it seeks."""
    pod, scale = placement.pod, placement.scale
    key = next((key for key in _NAME_KEYS if key in pod.labels), "")
    sought = [value for demand in selector if demand.key in _NAME_KEYS for value in demand.values]
    if not (key and sought) or kind == "affinity":
        return ""
    if isinstance(constraint, PodTerm):
        is_only_rule = len(pod.anti_affinity) == 1 and not (pod.spreads or constraint.namespaces)
        if not is_only_rule or (scale.most or scale.wanted or 0) < 2:
            return ""
        if any(value in name for name in placement.index.fragment_names for value in sought):
            return ""
    return f"{key}={pod.labels[key]}"


def _copied_from_another(placement: Placement) -> Iterator[Problem]:
    """A spread counts the pods that it selects, so it has to select its own."""
    workload = placement.workload
    for spread in () if workload.disabled else placement.pod.spreads:
        for demand in spread.selector or ():
            if demand.key not in _NAME_KEYS or len(demand.values) != 1:
                continue
            (name,) = demand.values
            if name in placement.index.fragment_names and not _may_be_called(workload, name):
                yield Problem(
                    demand.at,
                    f"The spread of {workload} counts the pods of {name}, so it spreads nothing.",
                    "Select its own pods.",
                )


def _may_be_called(workload: Workload, name: str) -> bool:
    written = (at.raw for at in workload.document.top.walk() if _names_its_pods(at))
    names = chain((str(workload), workload.name), written)
    return any(word in own.lower() for own in names for word in name.split("-"))


def _names_its_pods(at: Field) -> bool:
    return at.name in _OVERRIDES and "labelSelector" not in at.route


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
    return document.namespace not in ("", "default" if _is_supposed(document) else "")


def _is_supposed(document: Document) -> bool:
    """No deployer says what its release is called, or where it goes."""
    return document.origin is not None and not document.origin.namespace


def _seeks_another_release(selector: Selector, pod: Pod) -> bool:
    named = (demand for demand in selector if demand.key in _RELEASE_KEYS)
    return any(not meets(demand, pod.labels.get(demand.key)) for demand in named)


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
        key = next((k for k in (demand.key, *_kindred(demand.key)) if k in pod.labels), "")
        own = pod.labels.get(key, "")
        is_near = (
            near_spelling(own, demand.values, 0.6) if key == demand.key else own in demand.values
        )
        if demand.operator != "In" or not own or not is_near:
            return ""
        near.append(f"{key}={own}")
    return listed(near)


def _kindred(key: str) -> tuple[str, ...]:
    return next((keys for keys in _KINDRED_KEYS if key in keys), ())


def _idle_budgets(placement: Placement) -> Iterator[Problem]:
    workload, budgets = placement.workload, placement.budgets
    if not workload.long_running or any(budgets.covering(workload)):
        return
    for budget in budgets.idle_beside(workload):
        if problem := _misspelled(placement, budget) or _in_other_namespace(placement, budget):
            yield problem


def _misspelled(placement: Placement, budget: Budget) -> Problem | None:
    """It is a slip if the budget has the workload's name, or is one near key off."""
    workload, labels, own = placement.workload, placement.pod.labels, budget.at.document
    unmet = [
        demand for demand in budget.selector or () if not meets(demand, labels.get(demand.key))
    ]
    if own.namespace != workload.document.namespace or not unmet:
        return None
    demand, *others = unmet
    is_namesake = own.name.removesuffix("-pdb").removeprefix("pdb-") == workload.name
    meant = _meant(demand, placement) if demand.operator == "In" and not others else ""
    if not (meant or is_namesake):
        return None
    # An operator's pods may have labels much like those of the operator itself.
    is_slip = is_namesake or bool(meant and demand.key not in labels)
    is_settled = placement.index.companions.is_settled(own, workload.document)
    return Problem(
        demand.at,
        f"{title_of(budget)} looks for {listed(map(str, budget.selector or ()))}, which no known "
        f"pod has, so it protects nothing."
        + (
            f" The pods of {workload} have {meant}."
            if meant
            else f" The pods of {workload} lack {demand}."
        ),
        f"Select the pods of {workload}:",
        Severity.WARNING if is_slip and is_settled else Severity.NOTE,
        {"selector": workload.document.top.at("spec.selector").data or {"matchLabels": {**labels}}},
        (Related(workload.labels_at, "its pods' labels"),),
    )


def _meant(demand: Requirement, placement: Placement) -> str:
    """The pod's label with nearly that value, or with that value under nearly that key."""
    labels = placement.pod.labels
    if own := labels.get(demand.key):
        return f"{demand.key}={own}" if near_spelling(own, demand.values, 0.75) else ""
    alike = [key for key, value in labels.items() if value in demand.values]
    key = near_spelling(demand.key, alike, 0.75)
    return f"{key}={labels[key]}" if key else ""


def _in_other_namespace(placement: Placement, budget: Budget) -> Problem | None:
    workload, labels, own = placement.workload, placement.pod.labels, budget.at.document
    are_named = own.namespace and workload.document.namespace
    if not (are_named and all(meets(d, labels.get(d.key)) for d in budget.selector or ())):
        return None
    is_settled = placement.index.companions.is_settled(own, workload.document)
    return Problem(
        own.top.at("metadata.namespace"),
        f"{title_of(budget)} protects nothing: it selects the labels of {workload}, but holds "
        "only for its own namespace.",
        f"Move it to the namespace {workload.document.namespace}.",
        Severity.WARNING if is_settled else Severity.NOTE,
        related=(Related(workload.document.top.at("metadata.namespace"), "the pods run here"),),
    )
