"""As much of a GitHub runner as the Action and our workflows use. `run` steps run for real."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML

from tests.integration.programs import attempt

OUR_ACTION = ("./", "YOUR_ORG/placement-lint@YOUR_COPY_REV")
_OUTPUT = re.compile(r"^([\w-]+)(?:=(.*)|<<(\w+)\n((?s:.*?))\n\3)$", re.MULTILINE)


def load(text):
    return YAML(typ="safe", pure=True).load(text)


@dataclass
class Runner:
    action_path: Path
    workspace: Path
    temp: Path
    files: Path
    python: str = sys.executable
    log: str = ""
    status: int = 0
    used: list = field(default_factory=list)
    """Other people's actions, which are not run: each name with its inputs."""
    environments: list = field(default_factory=list)
    """The variables that each `run` step was given."""

    @property
    def summary(self):
        return (self.files / "summary").read_text("utf-8")

    @property
    def annotations(self):
        """Each as `level file:line title`."""
        pattern = r"^::(\w+) file=(.*?),line=(\d+),.*?title=(.*?)::"
        return ["{} {}:{} {}".format(*found) for found in re.findall(pattern, self.log, re.M)]

    def inputs_of(self, action):
        return [inputs for name, inputs in self.used if name.startswith(f"{action}@")]

    def job(self, job, **matrix):
        self._steps(job["steps"], {f"matrix.{name}": value for name, value in matrix.items()})

    def action(self, inputs=None):
        """Runs our Action and gives its outputs."""
        action = load(self.action_path / "action.yml")
        defaults = {name: entry.get("default", "") for name, entry in action["inputs"].items()}
        assert set(inputs or ()) <= set(defaults)
        context = {f"inputs.{name}": v for name, v in (defaults | (inputs or {})).items()}
        self._steps(action["runs"]["steps"], context)
        return {name: _expand(entry["value"], context) for name, entry in action["outputs"].items()}

    def _steps(self, steps, context):
        for step in steps:
            if self.status == 0 and _holds(step.get("if"), context):
                outputs = self._use(step, context) if "uses" in step else self._run(step, context)
                context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in outputs.items()}

    def _use(self, step, context):
        inputs = {name: _expand(value, context) for name, value in step.get("with", {}).items()}
        if step["uses"] in OUR_ACTION:
            return self.action(inputs)
        self.used.append((step["uses"], inputs))
        return {"python-path": self.python} if "setup-python" in step["uses"] else {}

    def _run(self, step, context):
        assert "${{" not in step["run"], "an expression in a script is shell code"
        outputs = self.files / "outputs"
        outputs.write_text("")
        variables = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(self.action_path),
            "GITHUB_WORKSPACE": str(self.workspace),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_ENV": str(self.files / "env"),
            "GITHUB_PATH": str(self.files / "path"),
            "GITHUB_STEP_SUMMARY": str(self.files / "summary"),
            "RUNNER_TEMP": str(self.temp),
        } | {name: _expand(value, context) for name, value in step.get("env", {}).items()}
        self.environments.append(variables)
        folder = self.workspace / _expand(step.get("working-directory", "."), context)
        bash = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
        done = attempt(folder, *bash, step["run"], env=variables)
        self.log += done.stdout
        self.status = done.returncode
        found = _OUTPUT.findall(outputs.read_text("utf-8"))
        return {name: line or lines for name, line, _, lines in found}


def _expand(value, context):
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return re.sub(r"\$\{\{ ([\w.-]+) \}\}", lambda name: context.get(name[1], ""), text)


def _holds(condition, context):
    if condition is None:
        return True
    name, operator, wanted = re.fullmatch(r"([\w.-]+) ([=!]=) '(.*)'", condition).groups()
    return (context.get(name, "").lower() == wanted) == (operator == "==")
