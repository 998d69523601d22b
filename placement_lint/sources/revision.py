"""The repository at an earlier commit, laid out as files, and what has changed since.

Git is only asked to list and to print. Its checkout, archive and diff commands would run filters,
obey export attributes or refresh the index.
"""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from subprocess import CompletedProcess, run
from tempfile import TemporaryDirectory

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.walk import is_manifest_name
from placement_lint.sources.workspace import Workspace, decode

_LINK, _SUBMODULE = "120000", "160000"
_LARGE_BYTES = 1 << 20
_HUNK = re.compile(rb"^@@ \S+ \+(\d+)(?:,(\d+))? @@", re.M)
_RENAME_LIKENESS = 0.5
_COMMON_FEATURE, _LIKELIEST = 32, 5  # These keep the search for renames linear.


@dataclass(frozen=True, slots=True)
class Revision:
    """Paths are as reports show them, and name the same file in both workspaces.

    `changed` holds what was added, altered or renamed to, and `deleted` what is gone under any
    name. `missing` files differ now, but this clone lacks their earlier text, and so does the copy.
    """

    workspace: Workspace
    current: Workspace
    label: str
    changed: set[str]
    deleted: set[str]
    renamed: dict[str, str]
    missing: set[str]
    _former: dict[str, str]
    _lines: dict[str, set[int]]

    def changed_lines(self, path: str) -> set[int]:
        """Today's lines that were added or altered, or that stand just above removed ones."""
        if path in self.changed and path not in self._lines:
            before = self.workspace.text(self._former.get(path, path))
            self._lines[path] = _differing_lines(before, self.current.text(path))
        return self._lines.get(path, set())


@contextmanager
def earlier(workspace: Workspace, ref: str) -> Iterator[Revision]:
    """The merge base of `ref` and HEAD, in a temporary folder. Nothing else is written to."""
    root = workspace.root
    git = _Git(root)
    base, label = _merge_base(git, ref)
    listing = (line.split("\t", 1) for line in git.names("ls-tree", "-r", base))
    tree = {path: facts.split() for facts, path in listing if _is_inside(path)}
    submodules = [path for path, (mode, _, _) in tree.items() if mode == _SUBMODULE]
    blobs = {path: name for path, (mode, _, name) in tree.items() if mode != _SUBMODULE}
    untracked = git.names("ls-files", "--others", "--exclude-standard")
    suspects = git.names("diff-index", "--name-only", "--ignore-submodules=all", base)
    added = {path for path in suspects + untracked if path not in blobs and _is_file(root / path)}
    now = {path: _content(root / path) for path in suspects if path in blobs}
    differing = {path for path, data in now.items() if not _is_blob(data, blobs[path])}
    texts = git.blobs(base, {blobs[path] for path in differing})
    old = {path: texts[blobs[path]] for path in differing if blobs[path] in texts}
    gone = {path for path in differing if now[path] is None}
    renamed = _renames({path: old[path] for path in gone if path in old}, added, root)
    nested = submodules + [path for path in untracked if path.endswith("/")]
    same = (blobs.keys() - differing) | (_outside_git(git, nested) - added - differing)

    def shown(paths: Iterable[str]) -> set[str]:
        return {workspace.relative(root / path) for path in paths}

    with TemporaryDirectory(prefix="placement-lint-") as scratch:
        top = Path(scratch).resolve() / (root.name or "repository")
        links = {path for path in old if tree[path][0] == _LINK}
        _lay_out(top, workspace.prefix, root, same, old, links)
        moves = {workspace.relative(root / a): workspace.relative(root / b) for a, b in renamed}
        yield Revision(
            Workspace(top / workspace.prefix),
            workspace,
            label,
            changed=shown(added | (differing - gone)),
            deleted=shown(gone) - moves.keys(),
            renamed=moves,
            missing=shown(differing - old.keys()),
            _former={new: former for former, new in moves.items()},
            _lines={},
        )


def _run_git(folder: Path, *arguments: str, stdin: bytes = b"") -> CompletedProcess[bytes]:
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


class _Git:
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
        result = _run_git(self.root, *arguments)
        return "" if result.returncode else os.fsdecode(result.stdout).strip()

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        result = _run_git(self.root, *self._options, *arguments, stdin=stdin)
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


def _merge_base(git: _Git, ref: str) -> tuple[str, str]:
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


def _is_inside(path: str) -> bool:
    return {"", ".", "..", ".git"}.isdisjoint(path.lower().replace("\\", "/").split("/"))


def _is_file(path: Path) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _content(path: Path) -> bytes | None:
    """What git would store for a file or a link, were there no filter."""
    with suppress(OSError):
        if _is_file(path):
            return os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
    return None


def _is_blob(data: bytes | None, name: str) -> bool:
    """Whether the data is that blob, or a checkout of it with CRLF line ends."""
    algorithm = "sha1" if len(name) == 40 else "sha256"
    return data is not None and any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == name
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def _outside_git(git: _Git, repositories: list[str]) -> set[str]:
    """Files that no commit holds, and that rendering needs on both sides.

    They are those of nested repositories, single ignored files, and Helm's downloaded charts.
    """
    ignored = git.names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = {path for path in ignored if not path.endswith("/")}
    for top in repositories + [path for path in ignored if f"/{path}".endswith("/charts/")]:
        for folder, folders, files in os.walk(git.root / top):
            folders[:] = set(folders) - {".git"}
            below = Path(folder).relative_to(git.root).as_posix()
            paths |= {f"{below}/{name}" for name in folders + files}
    return {path for path in paths if _is_inside(path) and _is_file(git.root / path)}


def _lay_out(
    top: Path, prefix: str, root: Path, same: set[str], old: dict[str, bytes], links: set[str]
) -> None:
    """Folders come first and links last, so that nothing is written through a link.

    Unchanged files are copied from the working tree, as its filters and sparse checkout left them.
    A hard link would alter their change time, which the index records.
    """
    targets = {path: os.fsdecode(old[path]) for path in links}
    try:
        for folder in {".git", prefix, *map(os.path.dirname, same | old.keys())}:
            (top / folder).mkdir(parents=True, exist_ok=True)
        for path in same | (old.keys() - links):
            # What is absent, unreadable or in the way of a folder stays out.
            with suppress(
                FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError
            ):
                if path not in old and os.path.islink(f"{root}/{path}"):
                    targets[path] = str((root / path).readlink())
                elif (data := old[path] if path in old else _unless_bulk(root, path)) is not None:
                    (top / path).write_bytes(data)
    except OSError as error:
        raise PlacementLintError(f"--since cannot write a copy: {error.strerror}") from None
    for path, target in targets.items():
        with suppress(OSError, ValueError):
            (top / path).symlink_to(target)


def _unless_bulk(root: Path, path: str) -> bytes | None:
    """A file's bytes, unless it is large, binary and no chart: nothing would read it."""
    with open(f"{root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123
        head = file.read(_LARGE_BYTES)
        is_bulk = len(head) == _LARGE_BYTES and b"\0" in head
        if is_bulk and not (path.endswith(".tgz") or is_manifest_name(path)):
            return None
        return head + file.read()


def _renames(gone: dict[str, bytes], added: set[str], root: Path) -> list[tuple[str, str]]:
    """Pairs files by their words, which outlast reformatting; among equals, by their paths."""
    words = {path: _words(data) for path, data in gone.items()}
    holders = defaultdict(list)
    for path in sorted(words):
        for feature in words[path] | _endings(path):
            holders[feature].append(path)
    pairs = []
    for new in added if gone else ():
        own, endings = _words(_content(root / new) or b""), _endings(new)
        telling = (holders.get(feature, ()) for feature in own | endings)
        votes = Counter(old for paths in telling if len(paths) <= _COMMON_FEATURE for old in paths)
        for old in sorted(votes, key=lambda path: (-votes[path], path))[:_LIKELIEST]:
            likeness = 2 * len(own & words[old]) / (len(own) + len(words[old]) or 1)
            if likeness >= _RENAME_LIKENESS:
                pairs.append((-likeness, -len(endings & _endings(old)), old, new))
    renames, taken = [], set[str]()
    for _, _, old, new in sorted(pairs):
        if taken.isdisjoint((old, new)):
            renames.append((old, new))
            taken |= {old, new}
    return renames


def _words(data: bytes) -> set[str]:
    words = re.findall(r"\w[\w./-]*", decode(data[:_LARGE_BYTES]))
    return {*words, *map(" ".join, pairwise(words))}


def _endings(path: str) -> set[str]:
    return {f"/{path}"[slash.start() :] for slash in re.finditer("/", f"/{path}")}


def _differing_lines(before: str, after: str) -> set[int]:
    """Git's diff, since difflib takes quadratic time on repetitive text."""
    with TemporaryDirectory(prefix="placement-lint-") as scratch:
        for name, text in (("before", before), ("after", after)):
            lines = text.replace("\r\n", "\n").removesuffix("\n")
            Path(scratch, name).write_bytes(f"{lines}\n".encode() if text else b"")
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--inter-hunk-context=0")
        diff = _run_git(Path(scratch), "diff", "--no-index", "-U0", *plain, "before", "after")
    hunks = ((int(start) or 1, int(count or 1)) for start, count in _HUNK.findall(diff.stdout))
    return {line for start, count in hunks for line in range(start, start + (count or 1))}
