"""Asks git to list and to print, and nothing else.

Its checkout, archive and diff commands would run filters, obey export attributes or refresh the
index.
"""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from subprocess import CompletedProcess, run
from typing import NamedTuple

from placement_lint.model.errors import PlacementLintError

SUBMODULE = "160000"
_MERGING = re.compile("GITHEAD_[0-9a-f]{40,64}")
_LEAVING = re.compile(r"(?:^|[/\\])(?:|\.|\.\.|\.git)(?:$|[/\\])", re.I)


class Entry(NamedTuple):
    """A path's place in a tree or in the index. `name` is that of its object."""

    mode: str
    name: str
    is_sparse: bool = False

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


def run_git(
    folder: Path, *arguments: str, stdin: bytes = b"", index: Path | None = None
) -> CompletedProcess[bytes]:
    # A hook's GIT_DIR and the like may be relative, or another repository's.
    kept = (name for name in os.environ if not re.match("GIT_(?!CONFIG_)", name))
    environment = {name: os.environ[name] for name in kept}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    environment |= {"GIT_CEILING_DIRECTORIES": str(folder.resolve().parent), "NOTHING": ""}
    environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
    command = ["git", "-c", "core.fsmonitor=", "-c", "protocol.allow=never", *arguments]
    try:
        return run(command, cwd=folder, env=environment, input=stdin, capture_output=True)
    except OSError as error:
        raise PlacementLintError(f"this run needs git: install it ({error.strerror})") from None


def complaint(result: CompletedProcess[bytes]) -> str:
    return " ".join(os.fsdecode(result.stderr).split()).removeprefix("fatal: ")


class Git:
    """Raises `PlacementLintError` when git refuses the repository."""

    def __init__(self, root: Path) -> None:
        if not (root / ".git").exists():
            raise PlacementLintError("--since needs a git repository: run it inside a clone")
        self.root = root
        self.tree = cache(self._tree)
        self._options: list[str] = []
        self._index_file: Path | None = None
        self._folder = Path(os.fsdecode(self.output("rev-parse", "--absolute-git-dir")[:-1]))
        # `git commit FILE` and `git commit -a` show their hooks an index of their own.
        index = root / os.environ.get("GIT_INDEX_FILE", "")
        if index.is_file() and index.resolve().parent == self._folder.resolve():
            self._index_file = index
        # Git filters a file to compare it when its time stamp leaves doubt.
        filters = self.answer("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        self._options = [f"--config-env={key}=NOTHING" for key in filters.split("\0") if key]

    def answer(self, *arguments: str) -> str:
        """What a question prints; nothing if it fails."""
        result = run_git(self.root, *arguments)
        return "" if result.returncode else os.fsdecode(result.stdout).strip()

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        result = run_git(self.root, *self._options, *arguments, stdin=stdin, index=self._index_file)
        if result.returncode:
            problem = "this run needs a complete, readable clone"
            raise PlacementLintError(f"{problem}: {complaint(result)}")
        return result.stdout

    def names(self, command: str, *arguments: str) -> list[str]:
        return os.fsdecode(self.output(command, "-z", *arguments)).split("\0")[:-1]

    def commit(self, ref: str) -> str:
        return self.answer("rev-parse", "--quiet", "--verify", f"{ref}^{{commit}}")

    def empty_tree(self) -> str:
        return self.output("hash-object", "-t", "tree", "--stdin").decode().strip()

    def _tree(self, commit: str) -> dict[str, Entry]:
        rows = (line.split("\t", 1) for line in self.names("ls-tree", "-r", commit))
        return {
            path: Entry(row[:6], row.rpartition(" ")[2])
            for row, path in rows
            if not _LEAVING.search(path)
        }

    @cached_property
    def index(self) -> dict[str, Entry]:
        rows = (line.split("\t", 1) for line in self.names("ls-files", "--stage", "-t"))
        return {path: Entry(row[2:8], row[9:-2], row[0] == "S") for row, path in rows}

    def changed(self, one: str, other: str) -> list[str]:
        return self.names("diff-tree", "-r", "--name-only", one, other)

    def submodule(self, path: str) -> "Git | None":
        """None unless it is checked out."""
        return Git(self.root / path) if (self.root / path / ".git").exists() else None

    def being_merged(self) -> list[str]:
        """The commits that a merge brings in. Its first hook runs before MERGE_HEAD is written."""
        named = [name.removeprefix("GITHEAD_") for name in os.environ if _MERGING.fullmatch(name)]
        with suppress(OSError):
            named += (self._folder / "MERGE_HEAD").read_text("ascii", "replace").split()
        return list(dict.fromkeys(filter(None, map(self.commit, named))))

    def present(self, commit: str) -> set[str]:
        """The objects of a commit and of the index that this clone has."""
        flags = ("--objects", "--no-object-names", "--no-walk", "--missing=allow-any")
        return set(self.output("rev-list", *flags, "--indexed-objects", commit).decode().split())

    def contents(self, entries: dict[str, Entry], commit: str) -> dict[str, bytes]:
        """Of the files that this clone has. Asking a partial clone for another would be fatal."""
        if not entries:
            return {}
        names = sorted(self.present(commit).intersection(entry.name for entry in entries.values()))
        batch = self.output("cat-file", "--batch", stdin="\n".join(names).encode())
        blobs, position = {}, 0
        for name in names:
            start = batch.index(b"\n", position) + 1
            end = start + int(batch[position:start].split()[-1])
            blobs[name], position = batch[start:end], end + 1
        return {path: blobs[entry.name] for path, entry in entries.items() if entry.name in blobs}

    def blob(self, name: str) -> bytes:
        return self.output("cat-file", "blob", name)


def merge_base(git: Git, ref: str) -> tuple[str, str]:
    """The commit to compare with, and its label. A merge in progress counts as made."""
    if not ref or ref.startswith(("-", "^")) or not ref.isprintable():
        raise PlacementLintError(f"--since {ref!r} is no revision: name a branch, tag or commit")
    commit, head = git.commit(ref), git.commit("HEAD")
    heads = [head, *git.being_merged()] if head else []
    if ref == "HEAD" and not heads:
        return git.empty_tree(), "HEAD (no commit yet)"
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
