"""Runs `helm template` on a temporary copy of a chart."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from placement_lint.model.document import Document, Field
from placement_lint.model.inputs import UnrenderedRelease
from placement_lint.model.paths import download_of, join
from placement_lint.model.remote import Remote
from placement_lint.model.tree import Plain, plain
from placement_lint.render.helm import rest
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.counts import with_unknown_budgets
from placement_lint.render.helm.origin import HelmOrigin, Template
from placement_lint.render.helm.shapes import Mistyped, refused
from placement_lint.render.helm.trials import Trials, by_slot
from placement_lint.render.helm.uses import Uses, later_values, start_marking
from placement_lint.render.helm.values import MergedValues, Values
from placement_lint.render.job import Job, Output, Reader
from placement_lint.render.kustomize.build import post_render
from placement_lint.render.kustomize.kustomization import Kustomization
from placement_lint.render.merging import Layered, merge
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.repository import Repository
from placement_lint.render.runner import INPUT, Runner
from placement_lint.render.tracing import Copied, Site
from placement_lint.sources.documents import place

_SOURCE = re.compile(r"# Source: [^/\n]*/(.*)")
_VERSION = re.compile(r"v?(\d{1,3})\.(\d{1,3})")
_API = re.compile(r"[\w./-]{1,300}")
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9.-]{0,51}[a-z0-9])?")


@dataclass(eq=False)
class Release(Job):
    """With no `chart`, only the values can be `merged`."""

    site: Site
    name: str
    chart: Chart | None
    values: Values
    repository: Repository
    version: tuple[int, int] | None = None
    post_renderers: list[Kustomization] = field(default_factory=list)
    remote: Remote | None = None
    """Where the chart comes from, if not from this repository."""
    named_at: Field | None = None
    """Where a chart that is not `remote` is named, if not by the deploying object as a whole."""
    is_agent: bool = False
    """It may well run on every node, so that a new taint is not taken to strand it."""
    skips_hooks: bool = False
    api_versions: tuple[str, ...] = ()
    whole_chart: Chart | None = None
    """With the templates that `chart` is rendered without."""
    refused: list[Mistyped] = field(default_factory=list, init=False)
    """The placement values that made helm fail, once it has."""

    def __post_init__(self) -> None:
        for _, part in self.chart.scopes() if self.chart else ():
            for dependency, at in part.dependencies.values():
                self.site = self.site.naming(dependency.folder, at["name"] or at)
        self.entry = self.site.entry_points[-1]
        self.whole_chart = self.whole_chart or self.chart
        self.missing = self.chart.lacking if self.chart else ()
        if self.chart and self.missing:
            self.chart = rest.renderable(self.chart)
        self.files = frozenset(self.values.files).union(self.chart.paths if self.chart else ())
        self.programs = ("helm", "kustomize") if self.post_renderers else ("helm",)
        patches = [patch.body for wrapper in self.post_renderers for patch in wrapper.patches]
        self.inline = [at for at in self.values.sources if at.parent is not None] + patches
        refusals = [part.refusal for part in (self.chart, *self.post_renderers) if part]
        refusals += [
            NotRenderedError("missing-file", f"missing values {name}")
            for name in self.values.missing
        ]
        if self.chart and self.missing and not rest.prints_anything(self.chart):
            refusals += self.missing
        self.refusal = next(filter(None, refusals), None)

    def render_for(self, version: str, api_versions: Iterable[str]) -> None:
        """What a deployer tells the chart of the cluster, in place of the truth."""
        if match := _VERSION.match(version):
            self.version = (int(match[1]), int(match[2]))
        self.api_versions = tuple(filter(_API.fullmatch, api_versions))

    def merged(self) -> Output:
        """The values as one document, for when there is no rendering."""
        layers, sources = self.values.merged, list(self.values.sources)
        own = self.chart.files.get("values.yaml") if self.chart and not self.remote else None
        if own:
            for document in self.repository.snapshot.documents(own.path)[:1]:
                layers = merge(Layered(document.top), layers) if own.text() else layers
                sources.append(document.top)
        merged = MergedValues(self.site, layers, partial=bool(self.values.missing))
        return Output([merged.document()], consumed=sources)

    @property
    def needs_an_open_pool(self) -> bool:
        """What to expect of it unrendered. A chart of CRDs has no pods."""
        chart = (self.remote.name or self.remote.url) if self.remote else ""
        return not (self.is_agent or chart.endswith(("-crd", "-crds")))

    def unrendered(
        self, named_at: Field, values: tuple[Document, ...], is_certain: bool
    ) -> UnrenderedRelease:
        """It stands where the chart is named, and goes to this release's cluster."""
        origin = Copied(self.site)
        source = origin.in_repository(named_at).field
        mark = replace(place(source.head, self.name).document, quotable=source.document.quotable)
        at = origin.copy(mark).top
        release = UnrenderedRelease(at, self.name, self.site.namespace or "default", values)
        if not (is_certain and self.remote) or self.values.missing or self.post_renderers:
            return release
        chart = (self.remote.name or self.remote.url).rpartition("/")[2]
        return replace(release, chart=chart, value=lambda key: self.values.merged.at(key).source)

    def start(self, runner: Runner, reader: Reader) -> Callable[[], Output]:
        chart = self.chart
        if chart is None:
            raise NotRenderedError("remote-chart", "remote chart")
        given, render = self.values.merged, partial(self._template, chart)
        trials = Trials(plain(given.node(keep_nulls=True)), render, self.repository.runner)
        printed = trials.start(runner, {})
        is_others = any(part.is_others for _, part in chart.scopes())
        # A local chart's own values are the user's too.
        own = given if download_of(chart.folder) else merge(Layered(chart.own_defaults), given)
        marking = start_marking(trials, runner, own) if is_others else Uses

        def wait() -> Output:
            if isinstance(failure := printed.exception(), NotRenderedError):
                if apis := chart.apis_asked_for(str(failure)).difference(self.api_versions):
                    # A deployer tells the chart of the cluster's CRDs, which `helm template` lacks.
                    self.api_versions += tuple(sorted(apis))
                    return self.start(runner, reader)()
                if emptied := rest.past_a_failure(chart, str(failure)):
                    self.chart = emptied
                    return self.start(runner, reader)()
                if failure.kind == "failed-build" and not self.missing:
                    self.refused = [*refused(given, trials, str(failure))]
                raise self._at_the_release(failure)
            values = merge(chart.defaults, given)
            origin = HelmOrigin(self.site, chart, own, values, trials, printed.result(), marking())
            printers = by_slot(origin.texts).items()
            texts = [(_note_source(chart, source, origin), text) for (source, _), text in printers]
            output = Output.of(texts, origin, reader)
            for wrapper in self.post_renderers:
                output = post_render(self.site, wrapper, output, self.repository, runner, reader)
            output.documents = with_unknown_budgets(output.documents, given)
            output.consumed += self.values.sources
            if self.missing:
                others = rest.unrendered_values(chart, values)
                output.documents.append(MergedValues(self.site, others, False).document())
            else:
                output.releases.append(origin)
            if is_others:
                uses = origin.uses.in_doubt() if self.values.is_doubted else origin.uses
                output.documents += later_values(self.site, values, own, uses, reader.vocabulary)
            return output

        return wait

    def _at_the_release(self, failure: NotRenderedError) -> NotRenderedError:
        """Somebody else's chart is not the user's to mend, and a file may have many releases."""
        if not (self.remote and failure.kind == "failed-build"):
            return failure
        if "requires kubeVersion" in str(failure):
            remedy = "Set `kubernetes-version` to your cluster's, or take another chart version."
        else:
            remedy = "Set the values that the chart asks for. If they are secret, accept the gap."
        return NotRenderedError(failure.kind, str(failure), self.remote.at, remedy)

    def _template(self, chart: Chart, runner: Runner, data: Plain) -> Future[list[str]]:
        values = json.dumps(data, ensure_ascii=False).encode(errors="replace")
        namespace = self.site.namespace
        return runner.start(
            "helm",
            self.name if _NAME.fullmatch(self.name) else "release",
            f"./{INPUT}",
            "--values=values",
            f"--namespace={namespace if _NAME.fullmatch(namespace) else 'default'}",
            *(f"--api-versions={name}" for name in self.api_versions),
            "--no-hooks" if self.skips_hooks else "--skip-tests",
            *([f"--kube-version={self.version[0]}.{self.version[1]}.0"] if self.version else []),
            files=[
                *_files_of(chart),
                ("values", values),
            ],
        )

    def below(self) -> Iterator[Job]:
        """Its subcharts, if its own templates may have failed for want of a dependency."""
        if self.chart and self.missing:
            part = replace(self, chart=rest.renderable(self.chart, needs_defaults=True))
            if part.files != self.files and not part.refusal:
                yield part


@lru_cache(maxsize=4)
def _files_of(chart: Chart) -> list[tuple[str, bytes]]:
    """The releases of one chart tend to follow each other."""
    return [(f"{INPUT}/{name}", data) for name, data in chart.contents()]


def _note_source(chart: Chart, source: str, origin: HelmOrigin) -> str:
    """Tell the origin of the template in a `# Source` line; returns the path that it goes by.

    That is the template's own, unless the chart is packed or serves under several aliases.
    """
    match = _SOURCE.match(source)
    scope: tuple[str, ...] = ()
    name, inner = match[1] if match else "", chart
    while name.startswith("charts/"):
        alias, _, name = name.removeprefix("charts/").partition("/")
        if alias not in inner.dependencies:
            break
        scope, inner = (*scope, alias), inner.dependencies[alias].chart
    if not match or name not in inner.templates:
        return join(chart.folder, "Chart.yaml")
    template, path = Template(scope, inner, name), inner.files[name].path
    if origin.sources.setdefault(path, template) != template:
        path = join(chart.folder, match[1])
        origin.sources[path] = template
    return path
