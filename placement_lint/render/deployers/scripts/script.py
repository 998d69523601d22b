"""A file with `helm install` or `helm upgrade` in it.

Unlike a deployer's object, a script says little for certain. So a command counts only if all of it
is understood, and it names a values file. The files of any other are checked as they stand.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, Self

from placement_lint.model.document import Field, is_literal
from placement_lint.model.paths import join, parent
from placement_lint.model.remote import Remote
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers import charts
from placement_lint.render.deployers.assembling import with_value
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.kinds import HELM_COMMANDS
from placement_lint.render.deployers.scripts.arguments import Arguments, arguments_of
from placement_lint.render.deployers.templating.located import start_of
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site
from placement_lint.sources.shell import commands

_SETTING = re.compile(r"((?:\\.|[^=,\\])++)=(\{[^}]*+\}|(?:\\.|[^,\\])*+)")
_IN_A_REPOSITORY = re.compile(r"(\w[\w.-]*)/(\w[\w.-]*)")


class _Install(NamedTuple):
    """`source` is the folder of a local chart."""

    name: str
    source: str | Remote
    files: tuple[str, ...]
    arguments: Arguments

    @property
    def identity(self) -> object:
        return self.name, self.source, self.files


@dataclass(eq=False)
class Script(Deployer):
    installs: list[_Install] = field(default_factory=list, kw_only=True)

    @classmethod
    def in_files(cls, paths: list[str], catalog: Catalog) -> list[Self]:
        """A command that several files repeat counts once, and rather not in a README."""
        ranked = sorted(paths, key=lambda path: path.endswith(".md"))
        found = {
            text.path: [*_helm_commands(text.path, text.whole())]
            for text in map(catalog.repository.snapshot.open, ranked)
            if text.has_which(HELM_COMMANDS)
        }
        added = {path: _repositories(own) for path, own in found.items()}
        anywhere = {name: url for own in reversed(added.values()) for name, url in own.items()}
        scripts, seen = [cls(start_of(path).document, catalog) for path in found], set()
        for script, (path, own) in zip(scripts, found.items(), strict=True):
            for arguments, folder in own:
                install = script._install(arguments, folder, anywhere | added[path])
                if install and install.identity not in seen:
                    seen.add(install.identity)
                    script.installs.append(install)
        return [script for script in scripts if script.installs]

    def has_layers(self) -> bool:
        return True

    def jobs(self) -> Iterator[Deployed]:
        path = self.document.path
        for name, source, files, arguments in self.installs:
            values, doubts = Values.starting_at(arguments.positional[2]), list[Doubt]()
            for file, at in zip(files, arguments.all("values"), strict=True):
                doubts += charts.add_file(values, file, at, self.catalog)
            _add_settings(values, arguments)
            context, namespace = map(arguments.text, ("kube-context", "namespace"))
            site = Site(f"release {name}", (path,), context, namespace, via=path)
            chart, remote = (
                (self.chart(source), None) if isinstance(source, str) else (None, source)
            )
            release = self.catalog.release(site, name, chart, values, remote=remote)
            release.skips_hooks = bool(arguments.all("no-hooks"))
            yield Deployed(release, doubts)

    def _install(self, arguments: Arguments, folder: str, urls: dict[str, str]) -> _Install | None:
        words, named = arguments.positional, arguments.all("values")
        if len(words) != 3 or words[0].raw not in ("install", "upgrade") or not named:
            return None
        settings = (value for flag, value in arguments.flags if flag.startswith("set"))
        if not all(_is_plain_setting(setting.raw) for setting in settings):
            return None
        # Where it is started is not written down: in its own folder, or in one above.
        for start in map(str, PurePosixPath(self.document.path).parents):
            here = join(start, folder)
            files = tuple(filter(None, (self._resolve(here, at) for at in named)))
            if len(files) == len(named) and not any(map(self.catalog.repository.is_folder, files)):
                source = self._source(arguments, here, urls)
                if source is None or not self._are_for(source, files):
                    return None
                return _Install(words[1].text or "release", source, files, arguments)
        return None

    def _resolve(self, folder: str, at: Field) -> str | None:
        if not (at.text and is_literal(folder)) or folder.startswith("/"):
            return None
        try:
            return self.catalog.repository.resolve(folder, at.text, at)
        except NotRenderedError:  # A script may well read files outside the repository.
            return None

    def _source(self, arguments: Arguments, here: str, urls: dict[str, str]) -> str | Remote | None:
        at = arguments.positional[2]
        version = next((value.raw for value in reversed(arguments.all("version"))), "")
        if not at.text:
            return None
        if repositories := arguments.all("repo"):
            return Remote.chart(repositories[-1].raw, at.raw, version, at)
        if "://" in at.raw:
            return Remote.chart(at.raw, "", version, at)
        if folder := self._resolve(here, at):
            return folder if self.catalog.charts.is_chart(folder, at) else None
        named = _IN_A_REPOSITORY.fullmatch(at.raw)
        return named and Remote.chart(urls.get(named[1], ""), named[2], version, at)

    def _are_for(self, source: str | Remote, files: tuple[str, ...]) -> bool:
        """Not if they are only a chart's defaults, as its own README shows them to its users."""
        is_chart, top = self.catalog.charts.is_chart, self.document.top
        defaults = [
            f for f in files if f == join(parent(f), "values.yaml") and is_chart(parent(f), top)
        ]
        if defaults and (isinstance(source, Remote) or len(defaults) == len(files)):
            return False
        # A guide's `values.yaml` is the reader's own, unless it lies with the guide.
        guide = PurePosixPath(self.document.path)
        return guide.suffix != ".md" or all(guide.parent in PurePosixPath(f).parents for f in files)


def _helm_commands(path: str, text: str) -> Iterator[tuple[Arguments, str]]:
    for words, folder in commands(path, text, "helm"):
        if arguments := arguments_of(words):
            yield arguments, folder


def _repositories(found: list[tuple[Arguments, str]]) -> dict[str, str]:
    """The URL of each name that `helm repo add` is given."""
    words = ([word.raw for word in arguments.positional] for arguments, _ in found)
    return {own[2]: own[3] for own in words if len(own) == 4 and own[:2] == ["repo", "add"]}


def _is_plain_setting(text: str) -> bool:
    name, has_value, _ = text.partition("=")
    return bool(has_value) and is_literal(name)


def _add_settings(values: Values, arguments: Arguments) -> None:
    """In the order of helm's `MergeValues`."""
    for flag in ("set", "set-string"):
        for at in arguments.all(flag):
            for name, value in _SETTING.findall(at.raw):
                values.set(name, _argument(at, value), typed=flag == "set")
    for at in arguments.all("set-literal"):
        name, _, value = at.raw.partition("=")
        values.set(name, _argument(at, value), typed=False, literal=True)


def _argument(at: Field, value: str) -> Field:
    """A value with no parent would be taken for a whole file."""
    return Field(at.document, with_value(at, value).node, at, "set")
