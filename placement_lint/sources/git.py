"""Asks git to list and to print, and nothing else.

Its checkout, archive and diff commands would run filters, obey export attributes or refresh the
index.
"""

import os
import re
from pathlib import Path
from subprocess import CompletedProcess, run

from placement_lint.model.errors import PlacementLintError


def run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> CompletedProcess[bytes]:
    # A hook's GIT_DIR and GIT_INDEX_FILE may be relative, or another repository's. Files are
    # compared as they are on disk, so the ordinary index serves in a hook too.
    kept = (name for name in os.environ if not re.match("GIT_(?!CONFIG_)", name))
    environment = {name: os.environ[name] for name in kept}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    environment |= {"GIT_CEILING_DIRECTORIES": str(folder.resolve().parent), "NOTHING": ""}
    command = ["git", "-c", "core.fsmonitor=", "-c", "protocol.allow=never", *arguments]
    try:
        return run(command, cwd=folder, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        raise PlacementLintError(f"--since needs git: install it ({error.strerror})") from None


class Git:
    def __init__(self, root: Path) -> None:
        if not (root / ".git").exists():
            raise PlacementLintError("--since needs a git repository: run it inside a clone")
        self.root = root
        self._options: list[str] = []
        self.output("rev-parse", "--git-dir")
        # Git filters a file to compare it when its time stamp leaves doubt.
        filters = self.answer("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        self._options = [f"--config-env={key}=NOTHING" for key in filters.split("\0") if key]

    def answer(self, *arguments: str) -> str:
        """What a question prints; nothing if it fails."""
        result = run_git(self.root, *arguments)
        return "" if result.returncode else os.fsdecode(result.stdout).strip()

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        result = run_git(self.root, *self._options, *arguments, stdin=stdin)
        if result.returncode:
            reason = " ".join(os.fsdecode(result.stderr).split()).removeprefix("fatal: ")
            raise PlacementLintError(f"--since needs a complete, readable clone: {reason}")
        return result.stdout

    def names(self, command: str, *arguments: str) -> list[str]:
        return os.fsdecode(self.output(command, "-z", *arguments)).split("\0")[:-1]

    def commit(self, ref: str) -> str:
        return self.answer("rev-parse", "--quiet", "--verify", f"{ref}^{{commit}}")

    def blobs(self, base: str, names: set[str]) -> dict[str, bytes]:
        """The blobs that this clone has. Asking a partial clone for another would be fatal."""
        if not names:
            return {}
        objects = ("--objects", "--no-object-names", "--no-walk", "--missing=allow-any", base)
        present = sorted(names.intersection(self.output("rev-list", *objects).decode().split()))
        batch = self.output("cat-file", "--batch", stdin="\n".join(present).encode())
        blobs, position = {}, 0
        for name in present:
            start = batch.index(b"\n", position) + 1
            end = start + int(batch[position:start].split()[-1])
            blobs[name], position = batch[start:end], end + 1
        return blobs


def merge_base(git: Git, ref: str) -> tuple[str, str]:
    """The commit to compare with, and its label. A merge in progress counts as made."""
    if not ref or ref.startswith(("-", "^")) or not ref.isprintable():
        raise PlacementLintError(f"--since {ref!r} is no revision: name a branch, tag or commit")
    commit, heads = git.commit(ref), list(filter(None, map(git.commit, ("HEAD", "MERGE_HEAD"))))
    if ref == "HEAD" and not heads:
        empty_tree = git.output("hash-object", "-t", "tree", "--stdin").decode().strip()
        return empty_tree, "HEAD (no commit yet)"
    if commit and heads and (base := git.answer("merge-base", commit, *heads)):
        return base, base[:7] if base.startswith(ref) else f"{ref} ({base[:7]})"
    problem = "it has no commit in common with HEAD" if commit else "git knows no such revision"
    branch = re.split("[~^]", ref)[0].removeprefix("origin/")
    if git.answer("rev-parse", "--is-shallow-repository") == "true":
        wanted = "" if branch == "HEAD" else f" origin {branch}:refs/remotes/origin/{branch}"
        advice = f"run `git fetch --unshallow{wanted}`, or check out with `fetch-depth: 0`"
        raise PlacementLintError(f"--since {ref}: {problem} in this shallow clone; {advice}")
    advice = f"check the name, or run `git fetch origin {branch}` and use origin/{branch}"
    if commit or branch == "HEAD":
        advice = "name a commit of this history"
    raise PlacementLintError(f"--since {ref}: {problem}; {advice}")
