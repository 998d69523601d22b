"""An ApplicationSet's generators. One that cannot be evaluated gives unknown parameters."""

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice, takewhile
from typing import Any

from placement_lint.model.document import Document, Field
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.argo.parameters import Parameters, Templates, normalized
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.deployers.fields import Fields
from placement_lint.render.deployers.objects import data_in
from placement_lint.render.deployers.templating.data import UNKNOWN, Partial, data_of, merged
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import written
from placement_lint.sources.embedded import embedded_documents

_FIELDS = {
    "list": Fields("elements elementsYaml template"),
    "git": Fields(
        "directories files pathParamPrefix repoURL template values", "requeueAfterSeconds revision"
    ),
    "clusters": Fields("flatList selector template values"),
    "matrix": Fields("generators template"),
    "merge": Fields("generators mergeKeys template"),
}
_SECRET_TYPE = "argocd.argoproj.io/secret-type"
_SECRET_TEMPLATES = {"SealedSecret": "spec.template", "ExternalSecret": "spec.target.template"}
_IN_CLUSTER = "https://kubernetes.default.svc"
_CLUSTER_KEYS = ("name", "nameNormalized", "server")
_CHECK_THEM = "Check its Applications too: `argocd appset generate FILE -o yaml`."
_MOST = 5000


def body_of(generator: Field) -> Field:
    """What stands under `list`, `git` or the like."""
    bodies = (body for name, body in generator.entries().items() if name != "selector" and body)
    return next(bodies, generator["list"])


class Generators:
    def __init__(self, owner: Deployer, templates: Templates) -> None:
        self._owner = owner
        self._repository = owner.catalog.repository
        self._templates = templates
        self._left = 20 * _MOST
        self.gaps: list[NotRenderedError] = []

    def parameters(self, generator: Field) -> list[Parameters]:
        """Mirrors `Transform`."""
        body = body_of(generator)
        kinds: dict[str, Callable[[Field], Iterator[Parameters]]] = {
            "list": self._list,
            "git": self._git,
            "clusters": self._clusters,
            "matrix": self._matrix,
            "merge": self._merge,
        }
        kind = str(body.name)
        if kind not in kinds:
            return [self._unknown(body, f"the Applications of the `{kind}` generator")]
        self.gaps += (doubt.why for doubt in _FIELDS[kind].doubts(body) if doubt.why)
        found = [*islice(kinds[kind](body), _MOST + 1)]
        self._left -= len(found) + 1
        if len(found) > _MOST or self._left < 0:
            raise NotRenderedError("not-evaluated", f"more than {_MOST} Applications", body)
        selector = generator["selector"]
        return [one for one in found if not selector or _selects(selector, one.flat())]

    def _unknown(self, at: Field, reason: str, remedy: str = _CHECK_THEM) -> Parameters:
        self.gaps.append(NotRenderedError("not-evaluated", reason, at, remedy))
        return self._templates.with_values(at, Parameters(Partial()))

    def _in_syntax(self, values: dict[str, Any]) -> dict[str, Any]:
        return values if self._templates.is_go else Parameters(values).flat()

    def _list(self, body: Field) -> Iterator[Parameters]:
        text = body["elementsYaml"]
        more = [item for document in embedded_documents(text) for item in document.top.items()]
        if text.unknown and not more:
            yield self._unknown(text, "the Applications of `elementsYaml`")
        for element in (*body["elements"].items(), *more):
            if element.is_mapping:
                yield Parameters(self._in_syntax(data_of(element)))

    def _git(self, body: Field) -> Iterator[Parameters]:
        are_files = not body["directories"].items()
        entries = body["files" if are_files else "directories"].items()
        included = [entry["path"] for entry in entries if not entry["exclude"].boolean]
        excluded = [entry["path"].raw for entry in entries if entry["exclude"].boolean]
        found: dict[str, str] = {}
        for pattern in included:
            matches = self._matches(pattern, body["repoURL"].raw, are_files)
            if matches is None:
                yield self._unknown(
                    body, f"the Applications for {pattern.raw} in another repository"
                )
            found |= matches or {}
        for name, path in sorted(found.items()):
            if any(_is_match(name, pattern, are_files) for pattern in excluded):
                continue
            own = self._path(name, are_files, body["pathParamPrefix"].raw)
            for content in self._contents(path, body) if are_files else [{}]:
                one = Parameters(type(content)(content | own), (path,) if are_files else ())
                yield self._templates.with_values(body, one)

    def _matches(self, pattern: Field, url: str, are_files: bool) -> dict[str, str] | None:
        """Each name from the top of the source, with its path. None if they are not here."""
        if pattern.unknown:
            return None
        steps = posixpath.normpath(pattern.raw.strip("/")).split("/")
        start = "/".join(takewhile(lambda step: not folders.is_glob(step), steps[:-1])) or "."
        is_own = self._owner.catalog.sources.is_own(url)
        folder = self._owner.find(pattern, start)
        if folder is None or not self._repository.is_folder(folder):
            is_above = "/" in start and self._owner.find(pattern, steps[0])
            if is_own or is_above:
                reason, remedy = f"no {start} in this repository", "Correct the path."
                self.gaps.append(NotRenderedError("missing-file", reason, pattern, remedy))
            return {} if is_own or is_above else None
        if are_files:
            paths = [*folders.files_in(self._repository, folder)]
        else:
            rest = posixpath.relpath("/".join(steps), start).replace("**", "*")
            paths = folders.matching(self._repository, folder, rest, written(pattern).field)
            paths = [path for path in paths if self._repository.is_folder(path)]
        names = (posixpath.join(start, posixpath.relpath(path, folder)) for path in paths)
        matches = {
            name: path
            for name, path in zip(map(posixpath.normpath, names), paths, strict=True)
            if _is_match(name, "/".join(steps), are_files) and (are_files or "/." not in f"/{name}")
        }
        # Every repository has a top, and folders in it.
        is_telling = start != "." or (matches and pattern.raw.strip("*/."))
        return matches if is_own or is_telling else None

    def _path(self, name: str, is_file: bool, prefix: str) -> dict[str, Any]:
        folder, file = posixpath.split(name) if is_file else (name, "")
        folder = folder or "."
        names = {"basename": posixpath.basename(folder)} | ({"filename": file} if file else {})
        names |= {f"{key}Normalized": normalized(value) for key, value in names.items()}
        if self._templates.is_go:
            nested = {"path": {"path": folder, "segments": folder.split("/"), **names}}
            return {prefix: nested} if prefix else nested
        key = f"{prefix}.path" if prefix else "path"
        steps = {f"{key}[{index}]": step for index, step in enumerate(folder.split("/"))}
        return {key: folder, **steps, **{f"{key}.{part}": text for part, text in names.items()}}

    def _contents(self, path: str, at: Field) -> Iterator[dict[str, Any]]:
        folder, _, name = f"./{path}".rpartition("/")
        snapshot = self._repository.snapshot
        is_inside = self._repository.resolve(folder, name, written(at).field)
        documents = snapshot.documents(path) if is_inside else []
        if not documents:
            is_empty = snapshot.open(path).is_blank()
            yield {} if is_empty else self._unknown(at, f"the Application for {path}").values
        for top in (document.top for document in documents[:1]):
            for content in top.items() if top.is_list else [top]:
                yield self._in_syntax(data_of(content)) if content.is_mapping else {}

    def _clusters(self, body: Field) -> Iterator[Parameters]:
        selector = body["selector"]
        kinds = ("Secret", *_SECRET_TEMPLATES)
        secrets = self._owner.catalog.objects.marked(kinds, _SECRET_TYPE, self._owner.outputs)
        found = [cluster for cluster in map(_cluster, secrets) if cluster]
        found = [one for one in found if _selects(selector, one["metadata"]["labels"])]
        if not found:
            remedy = "Commit a Secret for each cluster, with its labels, name and server."
            yield self._unknown(body, "the Applications for clusters that are not here", remedy)
            return
        is_selective = selector["matchLabels"].data or selector["matchExpressions"].data
        if not is_selective and all(cluster["server"] != _IN_CLUSTER for cluster in found):
            names = dict.fromkeys(("name", "nameNormalized"), "in-cluster")
            found.append({**names, "server": _IN_CLUSTER, "project": ""})
        each = [
            self._templates.with_values(body, Parameters(self._in_syntax(one), (), one["name"]))
            for one in found
        ]
        is_flat = body["flatList"].boolean
        yield from [Parameters({"clusters": [one.values for one in each]})] if is_flat else each

    def _matrix(self, body: Field) -> Iterator[Parameters]:
        generators = body["generators"].items()
        if len(generators) != 2:
            raise NotRenderedError("failed-build", "a matrix needs just two generators", body)
        for first in self.parameters(generators[0]):
            inner = self._templates.fill_generator(generators[1], first.values)
            yield from (_joined(second, first) for second in self.parameters(inner))

    def _merge(self, body: Field) -> Iterator[Parameters]:
        keys = body["mergeKeys"].strings
        found, *overrides = [*map(self.parameters, body["generators"].items())] or [[]]

        def key(one: Parameters) -> str:
            return str([one.values.get(name) for name in keys])

        if len(found) == 1 and found[0].is_presumed and any(overrides):
            # Whatever an override names, the first generator is taken to give.
            named = {key(one): one for layer in overrides for one in layer}.values()
            found = [_joined(found[0], _only(one, keys)) for one in named]
        for layer in overrides:
            by_key = {key(one): one for one in layer}
            for doubt in (one for one in layer if one.is_presumed):
                hidden = Parameters(_hidden(doubt.values))
                found = [_joined(one, hidden) for one in found]
            found = [_joined(one, by_key.get(key(one), Parameters({}))) for one in found]
        yield from found


def _joined(weaker: Parameters, stronger: Parameters) -> Parameters:
    files, cluster = weaker.files + stronger.files, stronger.cluster or weaker.cluster
    return Parameters(merged(weaker.values, stronger.values), files, cluster)


def _only(one: Parameters, keys: tuple[str, ...]) -> Parameters:
    values = {key: one.values[key] for key in keys if key in one.values}
    names = (values[key] for key in _CLUSTER_KEYS if isinstance(values.get(key), str))
    return replace(one, values=values, cluster=next(names, ""))


def _hidden(values: dict[str, Any]) -> dict[str, Any]:
    """For an override that may apply to any of the others, or to none."""
    return Partial({k: _hidden(v) if isinstance(v, dict) else UNKNOWN for k, v in values.items()})


def _is_match(name: str, pattern: str, is_file: bool) -> bool:
    """For files Argo CD asks `git ls-files`, whose `*` spans folders."""
    pattern = posixpath.normpath(pattern).replace("[^", "[!")
    return fnmatchcase(name, pattern) and (is_file or name.count("/") == pattern.count("/"))


def _cluster(secret: Document) -> dict[str, Any] | None:
    """Mirrors `getClusterParameters`."""
    holder = (
        secret.top if secret.kind == "Secret" else secret.top.at(_SECRET_TEMPLATES[secret.kind])
    )
    metadata = {key: data_of(holder["metadata"][key]) for key in ("labels", "annotations")}
    metadata = {key: value if isinstance(value, dict) else {} for key, value in metadata.items()}
    if metadata["labels"].get(_SECRET_TYPE) != "cluster":
        return None
    data = data_in(holder, is_encoded=secret.kind == "Secret")
    name, server = (
        data[key].text or UNKNOWN if key in data else UNKNOWN for key in _CLUSTER_KEYS[::2]
    )
    project = data["project"].raw if "project" in data else ""
    names = {"name": name, "nameNormalized": normalized(name)}
    return {**names, "server": server, "project": project, "metadata": metadata}


def _selects(selector: Field, labels: dict[str, str]) -> bool:
    """A label that is unknown may have any value."""
    terms: list[tuple[str, str, tuple[str, ...]]] = [
        (key, "In", (at.raw,)) for key, at in selector["matchLabels"].entries().items()
    ]
    for term in selector["matchExpressions"].items():
        terms.append((term["key"].raw, term["operator"].raw, term["values"].strings))

    def holds(key: str, operator: str, values: tuple[str, ...]) -> bool:
        value = labels[key] if key in labels or isinstance(labels, Partial) else None
        is_met = value in values if operator.endswith("In") else value is not None
        return UNKNOWN in (value, *values) or is_met == (operator in ("In", "Exists"))

    return all(holds(*term) for term in terms)
