"""Reads the files and trees that a run was given."""

import posixpath
import re
from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Gap, Skipped
from placement_lint.model.inputs import Unreadable
from placement_lint.model.options import Progress
from placement_lint.model.tree import Span
from placement_lint.sources.documents import (
    ENCRYPTED,
    Contents,
    file_gap,
    place,
)
from placement_lint.sources.file_names import (
    is_hcl_name,
    is_jsonnet_name,
    is_manifest_name,
    is_template_name,
)
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.text import Text
from placement_lint.sources.walk import walk

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_SECRET_NAME = re.compile(r"(secret|credential|password|token|vault)[^/]*$", re.I)


@dataclass(slots=True)
class Scan:
    """What was found. Only files that may bear on placement have documents."""

    paths: list[str] = field(default_factory=list)
    """Every file seen, of any type."""
    files: list[str] = field(default_factory=list)
    """The YAML and JSON files among them, and files that were named."""
    excluded: list[str] = field(default_factory=list)
    manifests: set[str] = field(default_factory=set)
    """Files that seem to hold a Kubernetes object."""
    documents: dict[str, list[Document]] = field(default_factory=dict)
    literal_parts: dict[str, list[Document]] = field(default_factory=dict)
    """What can be read of each template."""
    kustomizations: dict[str, Text] = field(default_factory=dict)
    marked: dict[str, list[str]] = field(default_factory=dict)
    """For each mark that was sought, the files whose text has it."""
    gaps: list[Gap] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    """What could not be read, and is no gap since it cannot bear on placement."""
    unreadable: list[Unreadable] = field(default_factory=list)

    @property
    def written(self) -> list[Document]:
        files = (*self.documents.values(), *self.literal_parts.values())
        return [document for documents in files for document in documents]

    def take(self, path: str, marks: Iterable[str], contents: Contents) -> None:
        for mark in marks:
            if mark in self.marked:
                self.marked[mark].append(path)
        self.gaps += contents.gaps
        self.unreadable += contents.unreadable
        if contents.literal_parts:
            self.literal_parts[path] = contents.literal_parts

    def take_evaluated(self, text: Text, contents: Contents) -> None:
        """What a program in the repository makes counts as that file's documents."""
        path = text.path
        self.take(path, text.has_which(tuple(self.marked)), contents)
        if contents.documents:
            insort(self.files, path)
            self.manifests.add(path)
            self.documents[path] = contents.documents

    def refuse(self, path: str, reason: str) -> None:
        at = place(Span(path, 1, 1, 1, 1), reason)
        remedy = "Make it a readable file, or exclude it in the config."
        self.unreadable.append(Unreadable(at, reason, remedy))


def scan(
    snapshot: Snapshot,
    targets: Iterable[str],
    vocabulary: Vocabulary,
    excluded: Callable[[str], bool] = lambda path: False,
    progress: Progress | None = None,
    marks: Iterable[str] = (),
) -> Scan:
    """Read `targets`, which are paths as the snapshot shows them."""
    found = Scan(marked={mark: [] for mark in marks})
    wanted: dict[str, bool] = {}
    for target in targets:
        for path, is_wanted in _expand(snapshot, target, found, excluded):
            wanted[path] = is_wanted or wanted.get(path, False)
    found.paths = sorted(wanted)
    found.files = [path for path in found.paths if wanted[path]]
    signs = tuple(dict.fromkeys(("\0", "apiVersion", "kind", *found.marked)))
    for done, path in enumerate(found.files):
        if progress:
            progress("Reading", done, len(found.files))
        try:
            _read(snapshot.open(path), vocabulary, signs, found)
        except MemoryError:
            found.refuse(path, "it does not fit in memory")
        if path in snapshot.buffers and not (
            snapshot.open(path).refusal or snapshot.text(path).strip()
        ):
            remedy = "See why the command that feeds it printed nothing."
            found.gaps.append(Gap("failed-build", path, 1, "it is empty", remedy))
    for path in found.paths:
        is_unread = not wanted[path] and is_template_name(path)
        if is_unread and snapshot.kind(path) != "link":
            text = snapshot.open(path)
            found.take(path, text.has_which(signs), text.as_template(vocabulary))
    return found


def _expand(
    snapshot: Snapshot, target: str, found: Scan, excluded: Callable[[str], bool]
) -> Iterator[tuple[str, bool]]:
    """The files at a target, each with whether it is to be read."""
    location = snapshot.absolute(target)
    if not snapshot.exists(target):
        raise PlacementLintError(f"{target}: no such file or directory")
    if target in snapshot.buffers or not snapshot.is_folder(target):
        if not excluded(target):
            yield target, not (is_jsonnet_name(target) or is_hcl_name(target))
        return
    for relative, what in walk(snapshot, location):
        path = posixpath.normpath(f"{target}/{relative}") if target != "." else relative
        if path.startswith("../") and snapshot.directory.is_relative_to(location):
            path = snapshot.relative(path)
        if excluded(path):
            found.excluded.append(path)
        elif isinstance(what, OSError):
            found.refuse(path, f"the folder cannot be listed ({what.strerror})")
        elif not is_manifest_name(path):
            yield path, False
        elif what != "link":
            yield path, True
        else:
            yield from _follow(snapshot, path, location, found)


def _follow(snapshot: Snapshot, link: str, tree: Path, found: Scan) -> Iterator[tuple[str, bool]]:
    """A link's target is read once, under its own name, and only inside the repository."""
    target = snapshot.real(link)
    kind, tops = snapshot.kind(target), (snapshot.real(str(top)) for top in (tree, snapshot.root))
    if not any(map(Path(target).is_relative_to, tops)):
        found.refuse(link, "it is a link that leads out of the repository")
    elif kind == "link":
        found.refuse(link, "it is a link that leads back to itself")
    elif kind is None:
        found.gaps.append(file_gap(link, "link to a file that does not exist"))
    elif kind != "folder":
        yield snapshot.relative(target), True


def _read(text: Text, vocabulary: Vocabulary, signs: tuple[str, ...], found: Scan) -> None:
    path, has = text.path, text.has_which(signs)
    if text.is_locked():
        if _SECRET_NAME.search(path):
            found.skipped.append(Skipped(path, ENCRYPTED))
        else:
            found.gaps.append(file_gap(path, ENCRYPTED))
        return
    if text.refusal or "\0" in has:
        found.refuse(path, text.refusal or "it holds binary data")
        return
    if "apiVersion" in has and "kind" in has:
        found.manifests.add(path)
    if path.rpartition("/")[2] in KUSTOMIZATION_NAMES:
        found.kustomizations[path] = text
    contents = (text.as_template if is_template_name(path) else text.contents)(vocabulary)
    is_encrypted = any(gap.kind == "encrypted" for gap in contents.gaps)
    if is_encrypted and not _may_hide(path, text.whole(), vocabulary):
        found.skipped += (gap.as_skipped for gap in contents.gaps)
        contents = replace(contents, gaps=[])
    found.take(path, has, contents)
    if contents.documents:
        found.documents[path] = contents.documents


def _may_hide(path: str, text: str, vocabulary: Vocabulary) -> bool:
    """Whether an encrypted file may hold placement fields. SOPS leaves the keys readable."""
    if text.startswith("$ANSIBLE_VAULT;"):
        return not _SECRET_NAME.search(path)
    keys = re.sub(r"ENC\[[^]]*\]", "", text)
    return vocabulary.has_word(keys) or "containers" in keys
