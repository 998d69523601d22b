"""`helm_release`, and the values of an EKS add-on. Mirrors `getValues` in the Helm provider."""

import re
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.document import Document, Field, is_literal
from placement_lint.model.remote import Remote
from placement_lint.model.tree import Mapping
from placement_lint.render.catalog import Catalog
from placement_lint.render.deployers.assembling import with_value
from placement_lint.render.deployers.deployer import Deployed
from placement_lint.render.deployers.fields import not_evaluated
from placement_lint.render.deployers.terraform.resource import Deployable
from placement_lint.render.doubts import Doubt
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.values import Values, route_of
from placement_lint.render.merging import Layered
from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources.file_names import is_terraform_name

# Unknown entries of these add no placement field, or none that is not seen to be unknown.
_CLOSED = re.compile(r"(?i)annotations|labels|env|tags|args|config|data|selector|affinity|tolerat")
_ADD_ONS_WITH_A_DEPLOYMENT = ("coredns", "aws-ebs-csi-driver", "metrics-server")


class Given:
    """The values that a resource gives its chart, and the doubts about them."""

    def __init__(self, deployable: Deployable) -> None:
        self._deployable = deployable
        self._arguments = deployable.document(
            deployable.printable(deployable.arguments.document.root)
        )
        self.values = Values.starting_at(self._arguments.top)
        self.doubts: list[Doubt] = []
        self.consumed: list[Field] = []

    def _own(self, field: Field) -> Field:
        """The same argument, as a chart is to get it."""
        return Layered(self._arguments.top).at(field.route).source

    def _as_layer(self, document: Document) -> Field:
        """One with no parent is taken for a whole file."""
        root = self._deployable.printable(document.root)
        if not is_terraform_name(root.span.path):
            return replace(document, root=root).top
        return replace(document, root=Mapping(root.span, {"values": (root.span, root)})).top[
            "values"
        ]

    def _doubt(self, field: Field) -> None:
        self.doubts.append(Doubt(self._deployable.why_unknown(field), self.values))

    def add_text(self, string: Field) -> None:
        try:
            documents = self._deployable.documents_in(string)
        except NotRenderedError as refusal:
            self.doubts.append(Doubt(refusal, self.values))
            return
        for document in documents[:1]:
            if _may_gain_fields(document.top):
                self._doubt(string)
            self.consumed += self._deployable.stood_for(document)
            self.values.add(self._as_layer(document))

    def add_settings(self, settings: Field) -> None:
        for setting in settings.items() or ([settings] if settings.unknown else []):
            name, value, form = setting["name"].text, setting["value"], setting["type"].raw
            if not (name and route_of(name)) or value.is_mapping:
                self._doubt(setting)
            elif form == "literal":
                self._add_literal(name, value)
            elif settings.name == "set_list":
                own = self._own(value)
                self.values.merged = self.values.merged.put(route_of(name), Layered(own, []))
                for index, item in enumerate([own] if value.unknown else filter(None, own.items())):
                    self.values.set(f"{name}[{index}]", item)
            else:
                own = self._own(value) if value else with_value(self._own(setting), "")
                self.values.set(name, own, typed=form != "string")

    def _add_literal(self, name: str, value: Field) -> None:
        """The provider reads it as YAML, and takes the whole name for one key."""
        try:
            tops = [self._as_layer(d) for d in self._deployable.documents_in(value)]
        except NotRenderedError:
            tops = []
        self.values.merged = self.values.merged.put((name,), Layered([*tops, self._own(value)][0]))


def helm_release(deployable: Deployable, catalog: Catalog) -> Iterator[Deployed | NotRenderedError]:
    arguments, given = deployable.arguments, Given(deployable)
    layers = arguments["values"]
    for layer in [layers] if layers.unknown else filter(None, layers.items()):
        given.add_text(layer)
    for name in ("set", "set_list", "set_sensitive", "set_wo"):
        given.add_settings(arguments[name])
    if arguments["postrender"].children():
        given.doubts.append(Doubt(not_evaluated(arguments["postrender"])))
    chart, remote = None, None
    try:
        chart = _local_chart(deployable, catalog)
        remote = None if chart else _remote_chart(deployable)
    except NotRenderedError as refusal:
        yield refusal
    namespace = arguments["namespace"]
    site = deployable.site((namespace.text or "") if namespace else "default")
    release = catalog.release(site, arguments["name"].raw, chart, given.values, remote=remote)
    release.named_at = arguments["chart"]
    yield Deployed(release, given.doubts, consumed=given.consumed)


def eks_addon(deployable: Deployable, catalog: Catalog) -> Iterator[Deployed]:
    """Its chart is AWS's own, so its values are all that can be judged."""
    arguments, given = deployable.arguments, Given(deployable)
    if configuration := arguments["configuration_values"]:
        given.add_text(configuration)
    name = arguments["addon_name"]
    release = catalog.release(deployable.site("kube-system"), name.raw, None, given.values)
    release.named_at, release.is_agent = name, name.raw not in _ADD_ONS_WITH_A_DEPLOYMENT
    yield Deployed(release, given.doubts, consumed=given.consumed)


def _local_chart(deployable: Deployable, catalog: Catalog) -> Chart | None:
    chart, repository = deployable.arguments["chart"], deployable.arguments["repository"]
    if chart.text is None or "://" in chart.raw + repository.raw or repository.unknown:
        return None
    # As in the provider's `resolveChartName`, a name with a slash stands by itself.
    is_whole = "/" in chart.raw or not repository.raw
    name = chart.raw if is_whole else f"{repository.raw}/{chart.raw}"
    folder = catalog.repository.resolve(deployable.resource.instance.module.directory, name, chart)
    if folder and catalog.charts.is_chart(folder, chart):
        return catalog.charts.load(folder)
    if name.startswith((".", "/")):
        raise NotRenderedError("missing-file", f"no chart in {chart.raw}", chart)
    return None


def _remote_chart(deployable: Deployable) -> Remote:
    chart, repository, version = (
        deployable.arguments[k] for k in ("chart", "repository", "version")
    )
    for part in (chart, repository, version):
        if part.unknown:
            raise deployable.why_unknown(part)
    if "://" in chart.raw:
        return Remote.chart(chart.raw, "", version.raw, chart)
    # Otherwise it is the name of a repository that someone added to their own helm.
    url = repository.raw if "://" in repository.raw else ""
    return Remote.chart(url, chart.raw.rpartition("/")[2], version.raw, chart)


def _may_gain_fields(values: Field) -> bool:
    """Whether unknown entries stand where a pod's fields could be among them."""
    entries = values.entries()
    return not all(map(is_literal, entries)) or any(
        _may_gain_fields(entry) for name, entry in entries.items() if not _CLOSED.search(name)
    )
