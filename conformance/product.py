"""placement-lint's answers, through its command line and in this process."""

import json
import signal
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path

from conformance.scenario import HarnessError, Json
from placement_lint.cli.main import main


class Product:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def explain(self, manifests: Iterable[Json], subject: Json) -> Json:
        name = f"{subject['kind']}/{subject['metadata']['name']}"
        workload: Json = self._run(manifests, "explain", "--workload", name)["workloads"][0]
        return workload

    def findings(self, manifests: Iterable[Json], *flags: str) -> list[Json]:
        findings: list[Json] = self._run(manifests, "check", *flags)["findings"]
        return findings

    def _run(self, manifests: Iterable[Json], command: str, *flags: str) -> Json:
        with chdir(self._folder):
            Path("scenario.yaml").write_text("\n---\n".join(map(json.dumps, manifests)))
            status = main(
                [command, "scenario.yaml", "--format=json", "--output=report.json", *flags]
            )
            if status == 128 + signal.SIGINT:
                raise KeyboardInterrupt
            if status > 1:
                raise HarnessError(f"placement-lint {command} ended with status {status}")
            report: Json = json.loads(Path("report.json").read_text())
        return report
