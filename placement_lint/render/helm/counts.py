"""A chart takes `replicas: ${COUNT}` for 0, so the budgets that it prints mean nothing."""

from dataclasses import replace

from placement_lint.model.document import Document
from placement_lint.model.tree import Mapping, Opaque
from placement_lint.render.merging import Layered

_COUNTS = ("replicas", "replicaCount", "minReplicas")
_SHARES = ("minAvailable", "maxUnavailable")


def with_unknown_budgets(documents: list[Document], given: Layered) -> list[Document]:
    """The documents, with each budget's number unknown if one of the given counts is."""
    budgets = {document for document in documents if document.kind == "PodDisruptionBudget"}
    values = given.walk() if budgets else ()
    if not any(route and route[-1] in _COUNTS and v.source.unknown for route, v in values):
        return documents
    return [_uncounted(document) if document in budgets else document for document in documents]


def _uncounted(budget: Document) -> Document:
    root, spec = budget.root, budget.top["spec"].node
    if not (isinstance(root, Mapping) and isinstance(spec, Mapping)):
        return budget
    shares = {n: (key, Opaque(v.span)) for n, (key, v) in spec.entries.items() if n in _SHARES}
    entry = root.entries["spec"][0], spec.with_entries(spec.entries | shares)
    return replace(budget, root=root.with_entries(root.entries | {"spec": entry}))
