"""Finds the rules: the folders of `placement_lint.rules`, and other distributions' entry points."""

import inspect
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from placement_lint.engine.plugins import GROUP, has_plugins
from placement_lint.model.config import Config
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.finding import Severity
from placement_lint.model.options import Options
from placement_lint.model.prose import near_spelling
from placement_lint.model.record import record
from placement_lint.model.result import RulePage
from placement_lint.rule_api import Rule


@cache
def all_rules() -> dict[str, Rule[Any]]:
    """Every rule by its id, in the order of ids."""
    rules: dict[str, Rule[Any]] = {}
    for rule in (*_built_in(), *_installed()):
        if rules.setdefault(rule.id, rule) is not rule:
            modules = f"{rules[rule.id].check.__module__} and {rule.check.__module__}"
            raise PlacementLintError(f"the rule id {rule.id!r} is used by both {modules}")
    return dict(sorted(rules.items()))


def _rules_in(loaded: object) -> list[Rule[Any]]:
    values = vars(loaded).values() if inspect.ismodule(loaded) else [loaded]
    return [value for value in values if isinstance(value, Rule)]


def _built_in() -> Iterator[Rule[Any]]:
    (folder,) = import_module(GROUP).__path__
    for code in sorted(Path(folder).glob("*/__init__.py")):
        yield from _rules_in(import_module(f"{GROUP}.{code.parent.name}"))


def _installed() -> Iterator[Rule[Any]]:
    if not has_plugins():
        return
    from importlib.metadata import entry_points

    for entry in entry_points(group=GROUP):
        try:
            rules = _rules_in(entry.load())
        except Exception as error:
            raise PlacementLintError(
                f"cannot load the rules of {entry.value}: {error!r}"
            ) from error
        if not rules:
            raise PlacementLintError(f"the entry point {entry.value} holds no rule")
        yield from rules


def unknown_rule(rule_id: str) -> str | None:
    """The complaint about an id that no rule has."""
    if rule_id in all_rules():
        return None
    near = near_spelling(rule_id, all_rules(), 0.6)
    hint = f"did you mean {near!r}?" if near else "`placement-lint rules` lists them"
    return f"unknown rule {rule_id!r}; {hint}"


def find_rule(rule_id: str) -> Rule[Any]:
    if complaint := unknown_rule(rule_id):
        raise PlacementLintError(complaint)
    return all_rules()[rule_id]


@record
class Rules:
    """The rules that are `on`, those of them that were `selected` by name, and the config's say."""

    on: Mapping[str, Rule[Any]]
    selected: frozenset[str]
    severities: Mapping[str, Severity]


def rules_in_force(options: Options, config: Config) -> Rules:
    """Selecting a rule overrides `off` in the config."""
    selected = _ids(options.select)
    on = selected or {i for i in all_rules() if config.rules.get(i) != "off"}
    on -= _ids(options.ignore)
    severities = {i: Severity(level) for i, level in config.rules.items() if level != "off"}
    return Rules({i: rule for i, rule in all_rules().items() if i in on}, selected, severities)


def _ids(given: tuple[str, ...]) -> frozenset[str]:
    ids = (part.strip() for text in given for part in text.split(","))
    return frozenset(find_rule(rule_id).id for rule_id in ids if rule_id)


def page_of(rule: Rule[Any]) -> RulePage:
    """The `README.md` of the rule's folder; for a rule with no folder, its function's docstring."""
    code = Path(sys.modules[rule.check.__module__].__file__ or "")
    readme = code.with_name("README.md")
    if code.name == "__init__.py" and readme.is_file():
        text = readme.read_text("utf-8")
    else:
        text = f"# {rule.id}\n\n{inspect.getdoc(rule.check) or rule.id}\n"
    paragraphs = (part for part in text.split("\n\n") if not part.startswith("#"))
    return RulePage(rule.id, " ".join(next(paragraphs, rule.id).split()), text)
