"""Runs `kustomize build` through a wrapper, which holds what a deploying object adds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from placement_lint.model.document import Document
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.kustomize.doubts import Doubts
from placement_lint.render.kustomize.history import Histories
from placement_lint.render.kustomize.kustomization import Kustomization, Patch
from placement_lint.render.kustomize.layout import Layout, wrapper_text
from placement_lint.render.kustomize.origin import KustomizeOrigin
from placement_lint.render.kustomize.rest import Rest, as_text
from placement_lint.render.repository import Repository
from placement_lint.render.runner import Runner
from placement_lint.render.runs import BUILT
from placement_lint.render.tracing import Site
from placement_lint.sources.text import Text


class Build(Job):
    """`wrapper` includes what is built, and holds what a deploying object adds to it.

    `finish` may give an object another text. `above` are the kustomizations that include it and
    failed to build, outermost first.
    """

    def __init__(
        self,
        site: Site,
        wrapper: Kustomization,
        finish: Callable[[Text], str | None] = lambda printed: None,
        above: Sequence[Kustomization] = (),
    ) -> None:
        family = wrapper.family()
        self._charts = [chart for member in family for chart in member.charts]
        for at, _, path in (copy for member in family for copy in member.copies):
            site = site.naming(path, at)
        self.site = site
        self.entry = wrapper.path
        self.files = wrapper.all_files
        self.programs = ("kustomize", "helm") if self._charts else ("kustomize",)
        self.refusal = wrapper.refusal
        self.missing = [missing.why for member in family for missing in member.missing]
        self.missing += (why for chart in self._charts for why in chart.missing)
        self.inline = [patch.body for member in family for patch in member.added_patches]
        self.inline += (at for chart in self._charts for at in chart.inline)
        self._wrapper = wrapper
        self._finish = finish
        self._above = above

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        charts = {chart: chart.start(runner, reader) for chart in self._charts}
        if not charts:
            return self._build(runner, reader, {})
        return lambda: self._build(runner, reader, {job: charts[job]() for job in charts})()

    def _build(
        self, runner: Runner, reader: Reader, charts: Mapping[Job, Output]
    ) -> Callable[[], Output]:
        repository = reader.repository

        def objects(member: Kustomization, kind: str) -> list[Document]:
            written = (d for path in member.resources for d in repository.objects(path, kind))
            return [*written, *(d for job in member.charts for d in _printed(charts[job], kind))]

        # One folder is often deployed to many clusters, which differ only in their sites.
        if self._wrapper not in reader.started:
            histories = Histories(self._wrapper, repository, objects)
            rest = Rest(histories, repository)
            printed = Layout(self._wrapper, repository, rest, charts).start(runner, histories)
            reader.started[self._wrapper] = histories, rest, printed
        histories, rest, printed = reader.started[self._wrapper]

        def wait() -> Output:
            origin = KustomizeOrigin(self.site, histories)
            finished = ((t, self._finish(reader.printed(BUILT, t))) for t in printed.result())
            output = Output.of(((BUILT, new or text) for text, new in finished), origin, reader)
            doubts = Doubts(histories, reader.vocabulary, self._above, rest.unreplaced)
            output.documents = doubts.applied(output.documents, origin)
            for chart in charts.values():
                output.consumed += chart.consumed
                output.releases += chart.releases
                output.documents += (
                    d for d in chart.documents if d.origin and not d.origin.rendered
                )
            output.patches = dict.fromkeys(((path, 0) for path in rest.unused_files), False)
            self._account_for_patches(output, origin, rest, reader)
            return output

        return wait

    def _account_for_patches(
        self, output: Output, origin: KustomizeOrigin, rest: Rest, reader: Reader
    ) -> None:
        """A patch whose target selects nothing is no error to Kustomize, and leaves no trace."""

        def met_an_object(patch: Patch) -> bool:
            if unmet := rest.unmet.get(patch):
                return not any(reader.vocabulary.has_word(as_text(d.top.data)) for d in unmet)
            kind = patch.target["kind"].raw
            likely_first = sorted(output.documents, key=lambda document: document.kind != kind)
            return not patch.target or any(patch in origin.patches_of(d) for d in likely_first)

        def names_a_field(patch: Patch) -> bool:
            if patch.path:
                return reader.repository.snapshot.open(patch.path).has_word(reader.vocabulary)
            return reader.vocabulary.has_word(patch.body.raw)

        for kustomization in self._wrapper.family():
            for patch in filter(names_a_field, kustomization.patches):
                if patch in kustomization.added_patches:
                    output.consumed += [patch.body] if met_an_object(patch) else []
                else:
                    key = (patch.path, 0) if patch.path else patch.body.span[:2]
                    output.patches[key] = output.patches.get(key) or met_an_object(patch)

    def below(self) -> Iterator[Job]:
        """The overlays that it includes. A base with no patches is as good as it is written."""
        layers = [self._wrapper]
        while len(layers[-1].bases) == 1 and layers[-1].bases[0].path == self.entry:
            layers += layers[-1].bases
        components = (k for layer in layers for c in layer.components for k in c.family())
        above = [*self._above, *layers, *components]
        for base in layers[-1].bases:
            if any(member.patches or member["replacements"] for member in base.family()):
                wrapper = base.wrapped
                if namespace := next((k["namespace"] for k in above if k["namespace"]), None):
                    wrapper = replace(wrapper, settings={"namespace": namespace})
                site = replace(self.site, via=self.site.via or self.site.label)
                site = site.deploying(base.folder, base.path)
                yield Build(site, wrapper, self._finish, above)


def _printed(output: Output, kind: str) -> list[Document]:
    texts = (text for text in output.texts if text.has(kind))
    return [found for text in texts for found in output.parse(text) if found.kind == kind]


def post_render(
    site: Site,
    wrapper: Kustomization,
    output: Output,
    repository: Repository,
    runner: Runner,
    reader: Reader,
) -> Output:
    """The output of a chart, with a wrapper's patches applied to it."""
    histories = Histories(wrapper, repository, lambda _, kind: _printed(output, kind))
    rest = Rest(histories, repository)
    files = [
        ("chart.yaml", "\n---\n".join(text.whole() for text in output.texts).encode()),
        ("kustomization.yaml", wrapper_text(replace(wrapper, resources=["chart.yaml"]), str, rest)),
    ]
    printed = runner.start("kustomize", ".", files=files).result()
    origin = KustomizeOrigin(site, histories)
    result = Output.of(((BUILT, text) for text in printed), origin, reader)
    applied = set[Patch]().union(*map(origin.patches_of, result.documents))
    result.consumed = output.consumed + [p.body for p in wrapper.patches if p in applied]
    return result
