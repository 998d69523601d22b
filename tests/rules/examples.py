"""The cases in each rule's `examples/` folder. `docs/writing-a-rule.md` describes their layout."""

import re
import shlex
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from tests.rules.styles import STYLES

RULES = Path(__file__).parents[2] / "rules"
FOLDERS = sorted(code.parent for code in RULES.glob("*/__init__.py"))
_RENDERERS = {"Chart.yaml": "helm", "kustomization.yaml": "kustomize"}


def rule_id(folder):
    return folder.name.replace("_", "-")


@dataclass(frozen=True)
class Example:
    """A file, or a folder of files, that is checked as a repository of its own."""

    path: Path

    def __str__(self):
        return f"{self.rule}/{self.path.parent.name}/{self.path.stem}"

    @property
    def rule(self):
        return rule_id(self.path.parents[2])

    @property
    def snapshot(self):
        return self.path.with_suffix(".txt")

    @cached_property
    def files(self):
        if self.path.is_file():
            return {self.path.name: self.path.read_text("utf-8")}
        files = sorted(file for file in self.path.rglob("*") if file.is_file())
        return {file.relative_to(self.path).as_posix(): file.read_text("utf-8") for file in files}

    @cached_property
    def flags(self):
        written = re.findall(r"^# flags: (.*)", "".join(self.files.values()), re.M)
        return ["--min-severity", "note", *shlex.split(" ".join(written))]

    @cached_property
    def programs(self):
        names = [] if "never" in self.flags else [Path(name).name for name in self.files]
        return sorted({_RENDERERS[name] for name in names if name in _RENDERERS})

    @property
    def sets_severity(self):
        return self.rule in self.files.get(".placement-lint.yaml", "")

    @property
    def severities(self):
        """Those of its own rule's findings, as the snapshot has them."""
        return set(re.findall(rf"^(\w+)\[{self.rule}\]: ", self._printed, re.M))

    @property
    def fix_kinds(self):
        """`safe` and `unsafe`, as far as the snapshot offers them for its own rule's findings."""
        findings = re.split(r"^(?=\w+\[[\w-]+\]: )", self._printed, flags=re.M)
        own = "".join(finding for finding in findings if f"[{self.rule}]: " in finding)
        hints = re.findall(r"= fix: (.*)", own)
        return {"unsafe" if "--unsafe-fixes" in hint else "safe" for hint in hints}

    @property
    def _printed(self):
        return self.snapshot.read_text("utf-8") if self.snapshot.exists() else ""

    @property
    def styles(self):
        """Helm and Kustomize do not read UTF-16."""
        return [style for style in STYLES if not (self.programs and style == "UTF-16")]

    def lay_out(self, repo, style="as written"):
        """Make these the scratch repository's only files, or skip if they cannot be rendered."""
        for program in self.programs:
            if not shutil.which(program):
                pytest.skip(f"needs {program}")
        for file in [file for file in repo.path.rglob("*") if file.is_file()]:
            file.unlink()
        repo.write({name: STYLES[style](text) for name, text in self.files.items()})


def examples(folder, kind):
    """A rule's `bad` or `good` cases."""
    paths = sorted((folder / "examples" / kind).glob("*"))
    return [Example(path) for path in paths if path.suffix != ".txt"]


BAD = [example for folder in FOLDERS for example in examples(folder, "bad")]
GOOD = [example for folder in FOLDERS for example in examples(folder, "good")]
