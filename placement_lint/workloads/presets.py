"""The budgets and rollouts that operators and charts will make. `presets.toml` has the rows."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from placement_lint.model.document import Document, Field
from placement_lint.model.policies import ChartRollout, OperatorBudget
from placement_lint.model.workload import Claim
from placement_lint.scheduling.companions import grouped
from placement_lint.sources.tables import table
from placement_lint.workloads.values import Values, values_in
from placement_lint.workloads.whole import title_of

_Row = dict[str, Any]
_STEERING = ("nodeSelector", "nodeName", "nodeAffinity", "podAffinity")


def presets_in(documents: list[Document]) -> Iterator[OperatorBudget | ChartRollout]:
    rows = table("workloads/presets")
    values = [one for document in documents for one in values_in(document)]
    resources = grouped(documents, lambda document: f"{document.group}/{document.kind}")
    for row in rows["budgets"]:
        if "kind" in row:
            specs = (d.top["spec"] for d in resources.get(row["kind"], ()))
            found = [(spec, at) for spec in specs if (at := _cause(row, spec)) is not None]
        else:
            found = list(_in_values(row, values))
        for holder, at in () if found and _is_ruled_out(row, documents) else found:
            cause = row["cause"].format(_title(holder))
            yield OperatorBudget(at, cause, row["remedy"], row["paste"], "on_openshift" not in row)
    rolling: dict[object, ChartRollout] = {}
    for row in rows["rollouts"]:
        for holder, at in _in_values(row, values):
            if not _is_steered(holder):
                claim = holder.at(row["claim"])
                rolling.setdefault(holder.node, _rollout(holder, at, claim, row.get("paste")))
    yield from rolling.values()
    yield from (rollout for one in values for rollout in _of_app_template(one.at))


def _setting(holder: Field, spellings: str) -> Field:
    written = (holder.at(route) for route in spellings.split("|"))
    return next(filter(None, written), holder[spellings]) if spellings else holder


def _matches(setting: Field, pattern: str) -> bool:
    if setting.unknown or setting.children():
        return False
    text = setting.raw if setting.boolean is None else str(setting.boolean).lower()
    return bool(re.fullmatch(pattern, text))


def _cause(row: _Row, holder: Field) -> Field | None:
    """The setting to point at, if all are as the row has them."""
    at = _setting(holder, next(iter(row["when"])))
    holds = (_matches(_setting(holder, key), pattern) for key, pattern in _when(row, at))
    return at if (at is holder or at) and all(holds) else None


def _when(row: _Row, first: Field) -> Iterator[tuple[str, str]]:
    same = re.escape(first.raw)
    return ((key, pattern.replace("SAME", same)) for key, pattern in row["when"].items() if key)


def _in_values(row: _Row, values: list[Values]) -> Iterator[tuple[Field, Field]]:
    named = [one for one in values if "chart" not in row or re.fullmatch(row["chart"], one.chart)]
    layers = grouped(named, lambda one: one.component)
    for one in named:
        if not ("chart" in row and one.is_wrapped) and (at := _cause(row, one.at)) is not None:
            alike = named if "chart" in row else layers[one.component]
            if not any(_overrides(row, other.at, at) for other in alike):
                yield one.at, at


def _overrides(row: _Row, other: Field, own: Field) -> bool:
    """Whether it may be another layer of the same release, and says otherwise."""
    home, theirs = own.document.home, other.document.home
    is_near = home != theirs and home.startswith(posixpath.dirname(theirs) + "/")
    if not is_near and _setting(other, next(iter(row["when"]))):
        return False  # It is whole by itself.
    settings = ((_setting(other, key), pattern) for key, pattern in _when(row, own))
    return any(setting and not _matches(setting, pattern) for setting, pattern in settings)


def _is_ruled_out(row: _Row, documents: list[Document]) -> bool:
    unless = row.get("unless", {})
    fields = (field for document in documents if unless for field in document.top.walk())
    return any(f.name in unless and _matches(f, unless[f.name]) for f in fields)


def _title(holder: Field) -> str:
    document = holder.document.outermost
    file = "/".join(holder.trace().field.span.path.split("/")[-2:])
    owner = title_of(document) if document.kind else file
    is_top = holder.name in ("", "spec", "values", "valuesObject")
    return owner if is_top else f"{holder.name} in {owner}"


def _is_steered(holder: Field) -> bool:
    """Its pods may well be held to one node."""
    return any(field.name in _STEERING and field.data for field in holder.walk())


def _rollout(holder: Field, at: Field, settings: Field, paste: Any = None) -> ChartRollout:
    modes = _setting(settings, "accessModes|accessMode")
    storage = _setting(settings, "storageClassName|storageClass")
    written = modes.strings or (modes.raw or ("" if modes.unknown else "ReadWriteOnce"),)
    claim = Claim(modes, settings["volumeName"].raw, storage.raw or None, written)
    return ChartRollout(at, _title(holder), claim, settings["existingClaim"].raw, paste)


def _of_app_template(top: Field) -> Iterator[ChartRollout]:
    """bjw-s's chart for any application, which has several controllers and recreates by default."""
    for name, controller in top["controllers"].entries().items():
        strategy, kind = controller["strategy"], controller["type"].raw
        if strategy.raw != "RollingUpdate" or kind not in ("", "deployment"):
            continue
        if (
            controller["rollingUpdate"]
            or _is_steered(controller)
            or _is_steered(top["defaultPodOptions"])
        ):
            continue
        for volume in top["persistence"].entries().values():
            mounts = volume["advancedMounts"].entries()
            is_claim = volume["accessMode"] or volume["existingClaim"]
            is_mounted = name in mounts or not mounts or volume["globalMounts"]
            if is_claim and is_mounted and volume["enabled"].boolean is not False:
                yield _rollout(controller, strategy, volume)
