"""Argo CD's ApplicationSet: each Application that it makes is followed as if it were written."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from placement_lint.model.document import Document, Field
from placement_lint.model.tree import plain
from placement_lint.render.deployers.argo.application import Application, files_built, sources_of
from placement_lint.render.deployers.argo.generators import Generators, body_of
from placement_lint.render.deployers.argo.parameters import Parameters, Templates
from placement_lint.render.deployers.assembling import Assembled, with_value
from placement_lint.render.deployers.deployer import Deployed, Deployer
from placement_lint.render.deployers.fields import Fields
from placement_lint.render.deployers.templating.data import UNKNOWN
from placement_lint.render.deployers.templating.located import documents_of
from placement_lint.render.doubts import Doubt
from placement_lint.render.merging import Layered, merge
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.tracing import Site
from placement_lint.sources.embedded import embedded_documents

_SPEC = Fields(
    evaluated="generators goTemplate goTemplateOptions template templatePatch",
    harmless="""applyNestedSelectors ignoreApplicationDifferences preservedFields strategy
    syncPolicy""",
)
_SOURCES = ("source", "sources", "sourceHydrator")


class _Generated(NamedTuple):
    """`found` has the parameters of each Application, after their generator."""

    templates: Templates
    found: list[tuple[Field, Parameters]]
    gaps: list[NotRenderedError]


class _Made(NamedTuple):
    """An Application, and the fields of the ApplicationSet that it stands for."""

    value: Layered
    parameters: Parameters
    doubts: list[Doubt]
    consumed: list[Field]


class ApplicationSet(Deployer):
    def paths(self) -> list[tuple[str, Field]]:
        sources = sources_of(self.spec.at("template.spec"))
        return [(source["repoURL"].raw, source["path"]) for source in sources]

    def has_layers(self) -> bool:
        sources = sources_of(self.spec.at("template.spec"))
        return any(source["helm"] for source in sources) or bool(self.spec["templatePatch"])

    def outline(self) -> Deployed | None:
        spec, files = self.spec, set[str]()
        try:
            templates, found, _ = self._generated
        except NotRenderedError:
            return None
        for generator, parameters in found:
            if spec["templatePatch"] or body_of(generator)["template"] or parameters.files:
                return None
            own = replace(templates, taken_from={}, used=[], failures=[])
            fill = partial(own.fill, values=parameters.values)
            if (built := files_built(self, spec.at("template.spec"), fill)) is None:
                return None
            files |= built
        return self.outlined(files, [spec["generators"]]) if files else None

    @cached_property
    def _generated(self) -> _Generated:
        spec = self.spec
        is_strict = "missingkey=error" in spec["goTemplateOptions"].strings
        templates = Templates(bool(spec["goTemplate"].boolean), is_strict)
        generators = Generators(self, templates)
        found = [(g, one) for g in spec["generators"].items() for one in generators.parameters(g)]
        gaps = [*generators.gaps, *(why for _, why in templates.failures)]
        return _Generated(templates, found, gaps)

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        templates, found, gaps = self._generated
        yield from gaps
        alike: dict[str, list[_Made]] = {}
        for generator, parameters in found:
            own = replace(templates, used=[], failures=[])
            made = self._make(generator, parameters, own)
            yield from (why for at, why in own.failures if {*at.route} & {*_SOURCES})
            # Clusters that are only presumed are not worth a rendering each.
            part = made.value["spec"] if parameters.is_presumed else made.value
            key = str(plain(part.node())) if len(found) > 1 else ""
            key += "" if parameters.is_presumed else parameters.cluster
            alike.setdefault(key, []).append(made)
        for first, *others in alike.values():
            is_named = not (others and first.parameters.is_presumed)
            yield from self._deploy(first, first.parameters.cluster if is_named else "", templates)

    def _make(self, generator: Field, parameters: Parameters, templates: Templates) -> _Made:
        """Mirrors `GenerateApplications`."""
        base, own = (
            Layered(templates.fill(holder["template"], parameters.values))
            for holder in (self.spec, body_of(generator))
        )
        value = merge(base, _without_blanks(own)) if own else base
        doubts = [*_SPEC.doubts(self.spec)]
        try:
            for patch in self._patches(parameters, templates):
                value = merge(value, Layered(patch.top))
        except NotRenderedError as refusal:
            doubts.append(Doubt(refusal))
        consumed = [*filter(None, (self.spec["generators"], self.spec["templatePatch"]))]
        consumed += _entries_with(templates.used, parameters.files)
        return _Made(value, parameters, doubts, consumed)

    def _deploy(self, made: _Made, cluster: str, templates: Templates) -> Iterator[Deployed]:
        value, parameters, doubts, consumed = made
        value = value.put(("kind",), Layered(with_value(self.document.top["kind"], "Application")))
        server = value["spec"]["destination"]["server"].source
        if cluster and server.raw == parameters.values.get("server", UNKNOWN):
            name = Layered(with_value(server, str(cluster)))
            value = value.put(("spec", "destination", "name"), name)
        site = replace(self._site, inputs=self._site.inputs.union(parameters.files))
        document = Assembled(site, value, templates.taken_from).document
        for one in Application(document, self.catalog, self.within, parameters.files).deployed():
            # A path that is missing shows that the generator does not give that cluster.
            is_refuted = not one.job.files and any(
                w.kind == "missing-file" for w in one.job.missing
            )
            if not (parameters.is_presumed and parameters.cluster and is_refuted):
                yield one.under(doubts, consumed)

    @cached_property
    def _site(self) -> Site:
        return self.site("")

    def _patches(self, parameters: Parameters, templates: Templates) -> list[Document]:
        patch = self.spec["templatePatch"]
        if not (templates.is_go and "{{" in patch.raw):
            return embedded_documents(templates.fill(patch, parameters.values)) if patch else []
        execution = templates.execution()
        documents = documents_of(patch, parameters.values, execution)
        templates.used += (used.at for used in execution.used)
        return documents


def _without_blanks(value: Layered) -> Layered:
    """What a generator's own template leaves blank, it takes from the ApplicationSet's."""
    if not value.is_mapping:
        return value
    entries = value.entries().items()
    return replace(value, parts={k: _without_blanks(v) for k, v in entries if v.has_content})


def _entries_with(used: list[Field], files: tuple[str, ...]) -> list[Field]:
    """The entries of parameter files that went into an Application."""
    inside = (at for at in used if at.span.path in files and at.document.host is None)
    lines = ([at, *at.ancestors()][::-1] for at in inside)
    return [line[1 + line[0].is_list] for line in lines if len(line) > 1 + line[0].is_list]
