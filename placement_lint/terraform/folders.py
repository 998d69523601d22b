"""The files of a repository as Terraform sees them. Each is parsed only when it is needed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from placement_lint.model.paths import join
from placement_lint.model.tree import Span
from placement_lint.sources.relevance import is_encrypted
from placement_lint.sources.snapshot import RefusedFileError, Snapshot
from placement_lint.sources.text import decode
from placement_lint.terraform import limits
from placement_lint.terraform.syntax.files import is_binary, parse
from placement_lint.terraform.syntax.nodes import Attribute, Block, Body, Break, File
from placement_lint.terraform.values import TOO_LARGE, UndecidedError

_HEADER = re.compile(
    r"(?:\n|\*/)[ \t]*(resource|data|module|variable|output|provider|locals|terraform)\b"
    r'[ \t]*(?=["\w{])"?([\w-]*)'
)
_SOURCE = re.compile(r'source"?[ \t]*[=:][ \t]*"([^"\n]{1,500})"')
_COMMENT = re.compile(r"\n[ \t]*(?:#|//).*")
_OVERRIDE = re.compile(r"(^|[/_])override\.(tf|tofu)(\.json)?$")
_TOFU = re.compile(r"\.tofu(?=$|\.json$)")
_CONFIGURATION = re.compile(r"[^.#].*\.(tf|tofu)(\.json)?")


def is_locked(text: str) -> bool:
    """Whether git-crypt, SOPS or Ansible Vault has encrypted it."""
    return is_encrypted(text) or is_binary(text)


class Folders:
    """Nothing outside `top` is read, unless the user named it."""

    def __init__(self, snapshot: Snapshot, top: Path) -> None:
        self.snapshot = snapshot
        self._top = Path(snapshot.real(str(top)))
        self._files: dict[str, File] = {}
        self._modules: dict[str, Folder] = {}

    def resolve(self, folder: str, name: str) -> str:
        """Raises `UndecidedError` for a path that leaves the repository."""
        path = self.snapshot.relative(posixpath.join(folder, name.replace("\0", "")))
        if name.startswith("~") or not self.is_inside(path):
            raise UndecidedError("it names a path outside the repository")
        return path

    def is_inside(self, path: str) -> bool:
        real = Path(self.snapshot.real(path.replace("\0", "")))
        return real.is_relative_to(self._top) and ".git" not in real.relative_to(self._top).parts

    def read(self, path: str) -> str:
        """Raises `UndecidedError`."""
        try:
            text = decode(self.snapshot.read_bytes(path)).replace("\r\n", "\n")
        except RefusedFileError as refusal:
            raise UndecidedError(f"{path} is not read: {refusal}") from None
        if len(text) > limits.CHARACTERS:
            raise UndecidedError(TOO_LARGE)
        return text

    def parsed(self, path: str) -> File:
        if path not in self._files:
            self._files[path] = parse(self.snapshot.text(path), path)
        return self._files[path]

    def breaks_met(self, path: str) -> tuple[Break, ...]:
        """Those of a module's file, if it was parsed or is encrypted."""
        text = self.module(posixpath.dirname(path) or ".").texts.get(path, "")
        return self.parsed(path).breaks if path in self._files or is_locked(text) else ()

    def files_below(self, folder: str, depth: int) -> Iterator[str]:
        for name, kind in self._entries(folder).items():
            if kind != "folder":
                yield name
            elif depth and name != ".git":
                yield from (f"{name}/{n}" for n in self.files_below(join(folder, name), depth - 1))

    def _entries(self, folder: str) -> Mapping[str, str]:
        try:
            return self.snapshot.entries(folder)
        except OSError:
            return {}

    def files_in(self, folder: str) -> list[str]:
        """Links count, if they stay in the repository."""
        kinds = {join(folder, name): kind for name, kind in sorted(self._entries(folder).items())}
        return [
            p
            for p, kind in kinds.items()
            if kind == "file" or (kind == "link" and self.is_inside(p))
        ]

    def module(self, folder: str) -> Folder:
        if folder not in self._modules:
            files = [
                path
                for path in self.files_in(folder)
                if _CONFIGURATION.fullmatch(posixpath.basename(path))
            ]
            shadowed = {_TOFU.sub(".tf", file) for file in files if _TOFU.search(file)}
            kept = sorted(set(files) - shadowed, key=lambda f: (bool(_OVERRIDE.search(f)), f))
            texts = {path: self.snapshot.text(path) for path in kept}
            self._modules[folder] = Folder(folder, texts, self._files)
        return self._modules[folder]


class Folder:
    """The configuration of one module. With `pinned`, all of it is placed at that span."""

    def __init__(
        self, path: str, texts: dict[str, str], parsed: dict[str, File], pinned: Span | None = None
    ) -> None:
        self.path, self.texts, self.pinned = path, texts, pinned
        self._parsed = parsed
        self._blocks: dict[tuple[str, str], dict[tuple[str, ...], Block]] = {}

    @property
    def main_file(self) -> str:
        """The file that stands for the module in reports."""
        return min(self.texts, key=lambda f: (not f.endswith("main.tf"), f), default=self.path)

    def _file(self, path: str) -> File:
        if path not in self._parsed:
            self._parsed[path] = parse(self.texts[path], path, self.pinned)
        return self._parsed[path]

    @cached_property
    def headers(self) -> dict[tuple[str, str], list[str]]:
        """The files whose text shows a block of each kind and first label."""
        found: dict[tuple[str, str], list[str]] = {}
        for path, text in self.texts.items():
            if path.endswith(".json"):
                shown = [(b.kind, "".join(b.labels[:1])) for b in self._file(path).body.blocks]
            else:
                shown = _HEADER.findall("\n" + text)
            for header in dict.fromkeys(shown):
                found.setdefault(header, []).append(path)
        return found

    def labels(self, kind: str) -> list[str]:
        """The first labels of the blocks of a kind, and perhaps of some in comments."""
        return [label for of, label in self.headers if of == kind]

    @cached_property
    def sources(self) -> set[str]:
        """The sources of the modules that it may call."""
        files = {p for (kind, _), paths in self.headers.items() if kind == "module" for p in paths}
        return {source for path in files for source in _sources_in(self.texts[path])}

    def every(self, kind: str, label: str = "") -> Iterator[Block]:
        for path in self.headers.get((kind, label), ()):
            for block in self._file(path).body.blocks_of(kind):
                if "".join(block.labels[:1]) == label:
                    yield block

    def blocks(self, kind: str, label: str) -> dict[tuple[str, ...], Block]:
        """By their labels, with override files applied."""
        if (kind, label) not in self._blocks:
            found = self._blocks[kind, label] = {}
            for block in self.every(kind, label):
                earlier = found.setdefault(block.labels, block)
                if earlier is not block and _OVERRIDE.search(block.span.path):
                    found[block.labels] = _overridden(earlier, block)
        return self._blocks[kind, label]

    def local(self, name: str) -> Attribute | None:
        for path in reversed(self.headers.get(("locals", ""), ())):
            if name in self.texts[path]:
                for block in self._file(path).body.blocks_of("locals"):
                    if name in block.body().attributes:
                        return block.body().attributes[name]
        return None

    def breaks(self, about: re.Pattern[str]) -> Iterator[Break]:
        """The broken parts whose text has the pattern."""
        for path, text in self.texts.items():
            if about.search(text):
                yield from (one for one in self._file(path).breaks if about.search(one.text))

    def broken(self, name: str) -> Break | None:
        """The broken part that may declare a name."""
        return next(self.breaks(re.compile(rf'(?m)(^[ \t]*|"){re.escape(name)}("|[ \t]*=)')), None)


def _sources_in(text: str) -> list[str]:
    return _SOURCE.findall(_COMMENT.sub("", text))


def _overridden(block: Block, override: Block) -> Block:
    old, new = block.body(), override.body()

    def kind(nested: Block) -> str:
        return "".join(nested.labels[:1]) if nested.kind == "dynamic" else nested.kind

    kept = tuple(one for one in old.blocks if kind(one) not in map(kind, new.blocks))
    body = Body({**old.attributes, **new.attributes}, kept + new.blocks)
    return replace(block, body=lambda: body)
