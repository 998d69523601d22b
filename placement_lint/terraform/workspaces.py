"""The workspaces that a root module expects, going by what it does with `terraform.workspace`."""

import re

from placement_lint.model.tree import Span
from placement_lint.terraform.environment import Environment, Query
from placement_lint.terraform.evaluator import evaluate
from placement_lint.terraform.modules import Module
from placement_lint.terraform.syntax.expressions import bare_template
from placement_lint.terraform.values import Entries, Text, members

_WORKSPACE = r"(?:terraform|tofu)\.workspace"
_ALIAS = re.compile(rf'^\s*([\w-]+)\s*=\s*(?:"\$\{{)?{_WORKSPACE}(?:\}}")?\s*(?:#.*)?$', re.M)
_TABLE = r'\b(?:local|var)\.[\w.-]+|\[["\w\s,-]{1,400}\]'
_FALLBACKS = {"default", "defaults", "common", "all"}
OTHER = "other-workspaces"
"""The environment of all the workspaces that a root module does not name."""


def workspaces_of(module: Module) -> list[str]:
    """The names that it is compared with, and the keys of the maps that it is looked up in."""
    text = "\n".join(text for text in module.folder.texts.values() if ".workspace" in text)
    if not text:
        return []
    aliases = (rf"local\.{re.escape(name)}" for name in _ALIAS.findall(text))
    use = rf"(?:{'|'.join((_WORKSPACE, *aliases))})(?![\w-])"
    text = "\n".join(module.folder.texts.values())
    names = set(re.findall(rf'{use}\s*[=!]=\s*"([\w.-]+)"', text))
    tables = re.findall(rf"(?:lookup|contains)\(\s*({_TABLE})\s*,\s*{use}", text)
    for table in {*tables, *re.findall(rf'({_TABLE})\[\s*(?:"\$\{{)?{use}', text)}:
        value = evaluate(bare_template(f"${{{table}}}", "", Span("", 1, 1, 1, 1)), module)
        listed = (item.value for item in members(value) if isinstance(item, Text))
        names.update(value.entries if isinstance(value, Entries) else listed)
    return sorted(names - _FALLBACKS)


def makes_more(other: Environment, named: list[Environment], query: Query) -> bool:
    """Whether it has, or may have, a block of which the named workspaces have no instance."""
    known = [address for environment in named for address in _addresses(environment, query)]
    return any(
        not any(one == own or one.startswith((f"{own}.", f"{own}[")) for one in known)
        for own in _addresses(other, query)
    )


def _addresses(environment: Environment, query: Query) -> list[str]:
    found = environment.find(query)
    return [*(one.address for one in found.resources), *(address for address, _ in found.undecided)]
