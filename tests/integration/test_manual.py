"""The output that the manual shows is real. `make docs` writes it in afresh."""

import os
import re
import shutil

import pytest

from tests.integration.programs import run
from tests.integration.samples import FENCE


@pytest.mark.parametrize(
    ("page", "name"),
    [("README.md", "eks"), ("docs/changes.md", "shop"), ("docs/explain.md", "shop")],
)
def test_console_blocks_show_what_their_commands_print(example, project, page, name):
    repo = example(name)

    def replayed(block):
        if block[1] != "console":
            return block[0]
        if name == "shop" and not shutil.which("kustomize"):
            pytest.skip("kustomize is not on PATH")
        repo.git("restore", ".")
        session = "".join(
            f"$ {command}\n{run(repo.path, 'bash', '-c', command, status=None)}"
            for command in re.findall(r"^\$ (.*)", block[2], re.MULTILINE)
        )
        return f"```console\n{session}```"

    written = (project / page).read_text("utf-8")
    real = FENCE.sub(replayed, written)
    if os.environ.get("UPDATE_DOCS"):
        (project / page).write_text(real, "utf-8")
    else:
        assert written == real, "run `make docs`, and read the diff"
