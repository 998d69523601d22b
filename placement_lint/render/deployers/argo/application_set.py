"""Argo CD's ApplicationSet: each Application that it makes is followed as if it were written."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Document, Field
from placement_lint.render.deployers.argo.application import Application, sources_of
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
from placement_lint.sources.documents import embedded_documents

_SPEC = Fields(
    evaluated="generators goTemplate goTemplateOptions template templatePatch",
    harmless="""applyNestedSelectors ignoreApplicationDifferences preservedFields strategy
    syncPolicy""",
)
_SOURCES = ("source", "sources", "sourceHydrator")


class ApplicationSet(Deployer):
    def paths(self) -> list[tuple[str, Field]]:
        sources = sources_of(self.spec.at("template.spec"))
        return [(source["repoURL"].raw, source["path"]) for source in sources]

    def has_layers(self) -> bool:
        sources = sources_of(self.spec.at("template.spec"))
        return any(source["helm"] for source in sources) or bool(self.spec["templatePatch"])

    def jobs(self) -> Iterator[Deployed | NotRenderedError]:
        spec = self.spec
        is_strict = "missingkey=error" in spec["goTemplateOptions"].strings
        templates = Templates(bool(spec["goTemplate"].boolean), is_strict)
        generators, seen = Generators(self, templates), set()
        for generator in spec["generators"].items():
            found = generators.parameters(generator)
            yield from (why for _, why in templates.failures)
            for parameters in found:
                templates.failures.clear()
                templates.used.clear()
                document, doubts = self._application(generator, parameters, templates)
                yield from (why for at, why in templates.failures if {*at.route} & {*_SOURCES})
                if (content := str(document.top.data)) in seen:
                    continue
                seen.add(content)
                consumed = [*filter(None, (spec["generators"], spec["templatePatch"]))]
                consumed += _entries_with(templates.used, parameters.files)
                application = Application(document, self.catalog, self.within, parameters.files)
                yield from (one.under(doubts, consumed) for one in application.deployed())
            templates.failures.clear()
        yield from generators.gaps

    def _application(
        self, generator: Field, parameters: Parameters, templates: Templates
    ) -> tuple[Document, list[Doubt]]:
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
        kind, destination = self.document.top["kind"], value["spec"]["destination"]
        value = value.put(("kind",), Layered(with_value(kind, "Application")))
        server = parameters.values.get("server", UNKNOWN)
        if parameters.cluster and destination["server"].source.raw == server:
            name = Layered(with_value(destination["server"].source, str(parameters.cluster)))
            value = value.put(("spec", "destination", "name"), name)
        site = self.site("")
        site = replace(site, inputs=site.inputs.union(parameters.files))
        return Assembled(site, value, templates.taken_from).document, doubts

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
