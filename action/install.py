"""Installs the Action's own copy of placement-lint in a private environment, once in a job."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import venv
import zlib
from pathlib import Path

_SOURCE = Path(__file__).resolve().parents[1]


def main() -> None:
    home = Path(os.environ["RUNNER_TEMP"], f"placement-lint-{zlib.crc32(bytes(_SOURCE)):08x}")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(home)}))
    if not any(scripts.glob("placement-lint*")):
        venv.create(home, clear=True, with_pip=True, symlinks=os.name != "nt")
        _install(scripts / "python")
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        print(f"python={scripts / 'python'}", file=outputs)
        print(f"libraries={os.environ.get('LD_LIBRARY_PATH', '')}", file=outputs)


def _install(python: Path) -> None:
    """From a copy: pip builds in place, and under `uses: ./` that place is the workspace."""
    with tempfile.TemporaryDirectory() as copy:
        for folder in ("placement_lint", "rules"):
            shutil.copytree(_SOURCE / folder, Path(copy, folder))
        for file in ("pyproject.toml", "README.md"):
            shutil.copy(_SOURCE / file, copy)
        pip = [str(python), "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--no-compile", copy], check=True)


if __name__ == "__main__":
    main()
