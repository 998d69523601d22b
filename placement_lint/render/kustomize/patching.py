"""Which parts of an object a patch writes. Kustomize makes the object; this only gives credit."""

from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.render.kustomize.selection import Subject
from placement_lint.render.merging import Layered, Route, merge

# Kustomize has schemas for the built-in groups alone. In other kinds every list is replaced.
_BUILT_IN_GROUPS = ("", "apps", "batch")
_LIST_KEYS = {
    "containers": "name",
    "env": "name",
    "initContainers": "name",
    "ports": "containerPort",
    "topologySpreadConstraints": "topologyKey",
    "volumes": "name",
}


def apply(subject: Subject, patch: Document, target: Field) -> bool:
    """Lay a strategic merge or JSON patch over the subject, if it is meant for it."""
    if not (subject.is_selected_by(target) if target else subject.is_named_by(patch)):
        return False
    if patch.top.is_list:
        for operation in patch.top.items():
            subject.value = _operate(subject.value, operation)
        subject.names.append(subject.value["metadata"]["name"].source.raw)
    elif patch.top.is_mapping:
        list_keys = _LIST_KEYS if subject.source.group in _BUILT_IN_GROUPS else {}
        merged = merge(subject.value, _without_identity(patch), list_keys)
        subject.value = replace(merged, source=subject.value.source)
    return True


def _without_identity(patch: Document) -> Layered:
    """A patch's kind and name say what it is for, and set nothing."""
    top = Layered(patch.top)
    metadata = top["metadata"]
    rest = {k: v for k, v in metadata.entries().items() if k not in ("name", "namespace")}
    entries = {k: v for k, v in top.entries().items() if k not in ("apiVersion", "kind")}
    return Layered(patch.top, entries | {"metadata": Layered(metadata.source, rest)})


def _operate(value: Layered, operation: Field) -> Layered:
    verb = operation["op"].raw
    content = Layered(operation["value"])
    if verb in ("copy", "move"):
        origin = _route(value, operation["from"].raw)
        content = value.at(origin)
        if verb == "move":
            value = _remove(value, origin, operation)
    route = _route(value, operation["path"].raw)
    if verb == "test" or not route:
        return value
    if verb == "remove":
        return _remove(value, route, operation)
    if verb != "replace" and isinstance(index := route[-1], int):
        items = value.at(route[:-1]).items()
        return _with_items(value, route[:-1], [*items[:index], content, *items[index:]])
    return value.put(route, content)


def _remove(value: Layered, route: Route, operation: Field) -> Layered:
    if route and isinstance(index := route[-1], int):
        items = value.at(route[:-1]).items()
        return value.put(route[:-1], Layered(operation["path"], items[:index] + items[index + 1 :]))
    return value.put(route, Layered(operation["path"], deleted=True))


def _with_items(value: Layered, route: Route, items: list[Layered]) -> Layered:
    """Edit a list, which unlike putting a new one hides nothing."""
    if not route:
        return replace(value, parts=items)
    step, inner = route[0], _with_items(value.at(route[:1]), route[1:], items)
    if isinstance(step, int):
        siblings = value.items()
        return replace(value, parts=[*siblings[:step], inner, *siblings[step + 1 :]])
    return replace(value, parts=value.entries() | {step: inner})


def _route(value: Layered, pointer: str) -> Route:
    """A JSON pointer's steps. Only `value` can tell an index from a key."""
    route: list[str | int] = []
    for token in pointer.split("/")[1:]:
        step: str | int = token.replace("~1", "/").replace("~0", "~")
        if value.is_list:
            end = len(value.items())
            step = min(int(token[:10]), end) if token.isdecimal() else end
        route.append(step)
        value = value.at((step,))
    return tuple(route)
