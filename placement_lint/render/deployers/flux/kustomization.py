"""Flux's Kustomization. A `postBuild` variable that we cannot resolve stays, and so is unknown."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.render.deployers import folders
from placement_lint.render.deployers.deployer import Deployer
from placement_lint.render.job import Job
from placement_lint.render.kustomize.build import Build

_BOOTSTRAP_SOURCE = "flux-system"
_SETTINGS = ("components", "patches", "namePrefix", "nameSuffix")
_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)([^{}]*)\}")
_DEFAULT = re.compile(r"(:?)[=-](.*)", re.S)
_SUBSTRING = re.compile(r":(\d{1,4})(?::(\d{1,4}))?")
_REPLACEMENT = re.compile(r"/(/?)([^/*?#%]+)/([^/]*)")
_OPTED_OUT = re.compile(r"(?m)^    kustomize\.toolkit\.fluxcd\.io/substitute: disabled$")


class Kustomization(Deployer):
    def jobs(self) -> Iterator[Job]:
        spec, repository = self.spec, self.catalog.repository
        path, source = spec["path"], spec["sourceRef"]
        if path.raw.strip("./") or path.unknown:
            folder = self.find(path)
        else:  # Every repository has a top, so only the source's name can show that it is this one.
            folder = self.find(path, ".") if source["name"].raw == _BOOTSTRAP_SOURCE else None
        if folder is None or source["kind"].raw == "Bucket" or not repository.is_folder(folder):
            return
        settings = {name: spec[name] for name in _SETTINGS} | {"namespace": spec["targetNamespace"]}
        wrapper = folders.wrap(self, folder, settings)
        own = self.catalog.graph.load(folder)
        found = [self.data(reference) for reference in spec.at("postBuild.substituteFrom").items()]
        site = self.site("", read=found).deploying(folder, own.path if own else None)
        yield Build(site, wrapper, repository, self._substitution(found))

    def _substitution(self, found: list[dict[str, Field] | None]) -> Callable[[str], str]:
        post_build = self.spec["postBuild"]
        layers = [*(data or {} for data in found), post_build["substitute"].entries()]
        values = {name: at.raw.replace("\n", "") for layer in layers for name, at in layer.items()}
        if not values and not found and post_build["substituteStrategy"].raw != "Always":
            return str
        return Variables(values, complete=None not in found).substitute


class Variables(NamedTuple):
    """Unless they are `complete`, a variable that is not here may still be set in the cluster."""

    values: dict[str, str]
    complete: bool

    def substitute(self, text: str) -> str:
        if "${" not in text or _OPTED_OUT.search(text):
            return text
        return _VARIABLE.sub(self._expand, text)

    def _expand(self, match: re.Match[str]) -> str:
        escape, name, form = match.groups()
        value = self.values.get(name)
        if escape:
            return match[0][1:]
        if (default := _DEFAULT.fullmatch(form)) and (value is not None or self.complete):
            return value or default[2]
        if value is None:
            return match[0]
        if substring := _SUBSTRING.fullmatch(form):
            return value[int(substring[1]) :][: int(substring[2] or len(value))]
        if replacement := _REPLACEMENT.fullmatch(form):
            return value.replace(replacement[2], replacement[3], -1 if replacement[1] else 1)
        return {"": value, "^^": value.upper(), ",,": value.lower()}.get(form, match[0])
