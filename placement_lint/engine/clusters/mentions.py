"""Whether a label value occurs where nodes may be declared that we cannot read, as in Terraform."""

import re
from collections.abc import Iterable
from functools import cached_property

from placement_lint.engine.run import Run
from placement_lint.sources.walk import walk

_DECLARING = re.compile(
    r"\.(tf|tfvars|tftpl|hcl|jsonnet|libsonnet|cue|bicep|nix|sh|py|ts|go|toml|j2|tpl|tmpl|gotmpl"
    r"|ya?ml|json|mdx?)$"
)
# A guide may make a pool by a command. Its prose, and any output that it shows, make none.
_COMMANDS = re.compile(r"^ *```(?:bash|sh|shell|hcl|terraform|tf)\b.*\n((?:(?! *```).*\n)*)", re.M)
_WORD = re.compile(r"[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?")
_SELECTING = re.compile(r"selector|affinity|toleration", re.IGNORECASE)
# A baseline or a report quotes the very value that a finding says is declared nowhere.
_OUR_OWN = re.compile(r'"(findings|check_name|placementLint/v1)":')
_LOOK_BACK = 40


class Mentions:
    """Reads the repository once, and only if it is asked. `values` are all that can be."""

    def __init__(self, run: Run, scanned: list[str], values: Iterable[str]) -> None:
        self._run, self._scanned, self._values = run, scanned, values

    def __call__(self, value: str) -> bool:
        return not _WORD.fullmatch(value) or value in self._mentioned

    def _paths(self) -> Iterable[str]:
        root, workspace = self._run.repository, self._run.workspace
        if root is None or (root == workspace.directory and self._run.is_asked_about("./*")):
            return self._scanned
        files = walk(root, workspace.tracked)
        return (workspace.relative(root / path) for path, error in files if not error)

    @cached_property
    def _mentioned(self) -> set[str]:
        sought, found = set(self._values), set()
        for path in filter(_DECLARING.search, self._paths()):
            text = self._run.workspace.text(path)
            if path.endswith((".md", ".mdx")):
                text = "".join(_COMMANDS.findall(text))
            if sought.isdisjoint(_WORD.findall(text)) or _OUR_OWN.search(text):
                continue
            lines = text.split("\n")
            for number, line in enumerate(lines):
                words = sought.intersection(_WORD.findall(line.partition("#")[0]))
                if words and not _selects(lines, number):
                    found |= words
                    sought -= words
        return found


def _selects(lines: list[str], number: int) -> bool:
    """Whether a line is part of a pod's demand. Going by indentation also serves for templates."""
    depth = len(lines[number]) + 1
    for line in reversed(lines[max(number - _LOOK_BACK, 0) : number + 1]):
        indent = len(line) - len(line.lstrip(" \t-"))
        if line.strip() and indent < depth and not line.lstrip().startswith(("#", "{{", "%{")):
            if _SELECTING.search(line):
                return True
            depth = indent
    return False
