"""A helmfile that no other includes, in each of its environments."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

from placement_lint.model.document import Field
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields, not_evaluated
from placement_lint.render.deployers.helmfile.releases import ABOUT_THE_RUN, Entry
from placement_lint.render.deployers.helmfile.state import DEFAULT, State
from placement_lint.render.deployers.kinds import HELMFILES
from placement_lint.render.deployers.templating.data import merged
from placement_lint.render.deployers.templating.located import start_of
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.values import Values
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site

_STATE = Fields(
    evaluated="""apiVersions bases commonLabels defaultInherit environments helmDefaults helmfiles
    kubeContext kubeVersion missingFileHandler namespace releases repositories templates values""",
    harmless="helmBinary hooks kustomizeBinary llm lockFilePath missingFileHandlerConfig",
    unevaluated="chart",
)
_DEFAULTS = Fields(
    evaluated="args kubeContext reuseValues syncArgs",
    harmless=f"{ABOUT_THE_RUN} diffArgs rollbackOnFailure skipCRDs templateArgs",
    unevaluated="postRenderer",
)
_NESTED = Fields("path values", "selectorsInherited", unevaluated="inherits selectors")
_IS_STATE = re.compile(r"^(?:bases|helmfiles|releases):", re.M)
_ONLY_IN_A_STATE = re.compile(r"^(?:bases|helmDefaults|repositories):", re.M)
_LOCAL_CHART = re.compile(r"""^[ -]*chart: *["']?([\w./-]+)""", re.M)
_ALTERING_FLAG = re.compile(r"--set|--values|--post-renderer|^-f")
_MOST_STATES = 2000


class Helmfile(Deployer):
    @classmethod
    def in_files(cls, paths: list[str], catalog: Catalog) -> list[Self]:
        text = catalog.repository.snapshot.text
        found = [cls(start_of(p).document, catalog) for p in paths if _is_state(p, text(p))]
        included = {
            path
            for one in found
            for state in one._states
            for path in state.files
            if path != one.document.path
        }
        return [one for one in found if one.document.path not in included] or found

    def has_layers(self) -> bool:
        return True

    @cached_property
    def _states(self) -> list[State]:
        """The default environment counts only if it is declared, or if no other is."""
        states = [*self._load(self.document.path, DEFAULT, {}, [])]
        names = [*dict.fromkeys(name for state in states for name in state.environments)]
        if not names:
            return states
        return [state for name in names for state in self._load(self.document.path, name, {}, [])]

    def _load(
        self, path: str, environment: str, given: dict[str, Any], seen: list[str]
    ) -> Iterator[State]:
        state = State(self.catalog.repository, path, environment, given)
        seen.append(path)
        yield state
        try:
            state.load(path)
            for entry in state.listed("helmfiles"):
                state.gaps += (doubt.why for doubt in _NESTED.doubts(entry) if doubt.why)
                values = given
                for layer in entry["values"].items():
                    values = merged(values, state.read(layer))
                for inner in state.found(entry["path"] if entry.is_mapping else entry):
                    if seen.count(inner) > 50 or len(seen) > _MOST_STATES:
                        raise NotRenderedError("failed-build", "helmfiles in a cycle", entry)
                    yield from self._load(inner, environment, values, seen)
        except NotRenderedError as refusal:
            state.gaps.append(refusal)
            state.is_whole = False

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        for state in self._states:
            # helmfile passes over a file that declares environments, and not this one.
            if state.environment in (*state.environments, DEFAULT) or not state.environments:
                yield from self._releases(state)
                yield from self._charts_named_in(state) if not state.is_whole else ()
                yield from state.gaps

    def _charts_named_in(self, state: State) -> Iterator[Deployed]:
        """With values that we do not know. Else their defaults would be judged as what runs."""
        repository, at = self.catalog.repository, start_of(state.path)
        for name in dict.fromkeys(_LOCAL_CHART.findall(repository.snapshot.text(state.path))):
            if chart := self.chart(repository.resolve(state.folder, name, at)):
                site, values = Site("", (state.path,), via=state.path), Values.starting_at(at)
                release = self.catalog.release(site, chart.name, chart, values)
                yield Deployed(release, [Doubt(None, values)])

    def _releases(self, state: State) -> Iterator[Deployed]:
        top = self.document.path
        layers = [layer.span.path for layer in state.layers if layer.parent is None]
        entry_points = tuple(dict.fromkeys((top, *layers[-1:], state.path)))
        via = top if state.environment == DEFAULT else f"{top} in {state.environment}"
        site = Site("", entry_points, via=via, inputs=frozenset((*state.files, *layers)))
        doubts = [doubt for part in state.parts for doubt in _unfollowed(part)]
        # What a template printed stands for it, and for the values that it was given.
        consumed = [part for part in state.parts if part.document.origin] + state.layers
        for release in state.listed("releases"):
            try:
                if deployed := Entry(release, state, self.catalog).deployed(site):
                    yield deployed.under(doubts, consumed)
            except NotRenderedError as refusal:
                state.gaps.append(refusal)


def _is_state(path: str, text: str) -> bool:
    """`helmfile -f` takes any name, but `releases` alone is also a key of some charts' values."""
    if re.search(HELMFILES, path):
        return bool(_IS_STATE.search(text))
    return bool(_ONLY_IN_A_STATE.search(text)) and "chart:" in text


def _unfollowed(part: Field) -> Iterator[Doubt]:
    defaults = part["helmDefaults"]
    yield from _STATE.doubts(part)
    yield from _DEFAULTS.doubts(defaults)
    for flags in (defaults["args"], defaults["syncArgs"]):
        if any(map(_ALTERING_FLAG.search, flags.strings)):
            yield Doubt(not_evaluated(flags))
