"""A kustomization, with all that its entries lead to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from placement_lint.model.document import Field
from placement_lint.model.record import entity
from placement_lint.render.job import Job
from placement_lint.render.refusal import NotRenderedError


@entity
class Patch:
    """`body` is the patch itself, unless that is in the file at `path`."""

    setting: str
    body: Field
    target: Field
    path: str = ""


@entity
class Missing:
    """An entry that cannot be followed, and that the build does without."""

    setting: str
    entry: Field
    why: NotRenderedError


@dataclass(eq=False)
class Kustomization:
    """`settings` are its fields by their lower-case names.

    A wrapper is in no file. Its `path` and `top` are those of whatever asks for it.
    """

    path: str
    folder: str
    top: Field
    settings: dict[str, Field] = field(default_factory=dict)
    appended: dict[str, Field] = field(default_factory=dict)
    """The lists that a deploying object has put after its own."""
    resources: list[str] = field(default_factory=list)
    bases: list[Kustomization] = field(default_factory=list)
    components: list[Kustomization] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    """All that it reads, its bases' and components' files included."""
    charts: list[Job] = field(default_factory=list)
    """What renders its `helmCharts`."""
    copies: list[tuple[Field, str, str]] = field(default_factory=list)
    """The fields that name something remote, each with the URL and the path of our copy."""
    missing: list[Missing] = field(default_factory=list)
    refusal: NotRenderedError | None = None
    """Why none of it can be built."""
    is_wrapper: bool = True
    is_edited: bool = False

    def __getitem__(self, name: str) -> Field:
        return self.settings.get(name.lower()) or Field(self.top.document, None, self.top, name)

    @cached_property
    def wrapped(self) -> Kustomization:
        """In a wrapper that adds nothing."""
        return Kustomization(
            self.path, self.folder, self.top, bases=[self], files=self.files, refusal=self.refusal
        )

    @cached_property
    def all_files(self) -> frozenset[str]:
        """Its `files`, once it is filled. All its builds share them."""
        return frozenset(self.files)

    def patches_under(self, *settings: str) -> list[Patch]:
        return [patch for name in settings for patch in self.patches if patch.setting == name]

    @property
    def added_patches(self) -> list[Patch]:
        """Those that a deploying object holds."""
        inline = (patch for patch in self.patches if not patch.path)
        return [p for p in inline if self.is_wrapper or p.body.document is not self.top.document]

    def listed(self, setting: str) -> list[Field]:
        appended = self.appended.get(setting.lower())
        return self[setting].items() + (appended.items() if appended else [])

    def entries(self, setting: str) -> list[Field]:
        """Those of a list that the build keeps."""
        lost = {missing.entry.node for missing in self.missing}
        return [entry for entry in self.listed(setting) if entry.node not in lost]

    def family(self) -> list[Kustomization]:
        """This kustomization and all that it includes, each once."""
        found, seen = [self], {self}
        for member in found:
            included = [k for k in dict.fromkeys(member.bases + member.components) if k not in seen]
            seen.update(included)
            found += included
        return found

    def absorb(self, part: Kustomization) -> None:
        """Take over what one of its entries led to."""
        self.resources += part.resources
        self.bases += part.bases
        self.components += part.components
        self.patches += part.patches
        self.charts += part.charts
        self.copies += part.copies
        self.files |= part.files
