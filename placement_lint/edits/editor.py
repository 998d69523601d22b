"""Decides which fixes a file can take, and makes them."""

import codecs
import json
import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from functools import cached_property

from placement_lint.edits.outline import Outline
from placement_lint.edits.plan import Claim, Plan
from placement_lint.edits.text import Splice, Text, UncleanError, require
from placement_lint.model.document import Document, Field
from placement_lint.model.edit import Fix, Move
from placement_lint.sources import relevance
from placement_lint.sources.text import decode_exactly

# Bytes that were not text, and what the parser counts differently when it gives lines and columns.
_UNCERTAIN = re.compile("[\ufffd\ufeff\x85\u2028\u2029]|\r(?!\n)")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # It starts with UTF-16's mark, so it comes first.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class Editor:
    """The text of one file. Keep it for all that file's fixes: each document is read only once."""

    def __init__(self, text: str) -> None:
        self._source = text
        self._outlines: dict[Document, Outline | None] = {}

    def can_apply(self, fix: Fix) -> bool:
        """Whether the fix can be made here, with no effect on anything else."""
        return self._plan(fix) is not None

    def apply(self, fixes: Sequence[Fix]) -> tuple[str, list[Fix]]:
        """The new text, and the fixes in it. One that meets an earlier one is left out."""
        applied = []
        splices: list[Splice] = []
        claims: set[Claim] = set()
        for fix in fixes:
            plan = self._plan(fix)
            if plan and claims.isdisjoint(plan.claims) and not _touch(splices, plan.splices):
                applied.append(fix)
                claims |= plan.claims
                for splice in plan.splices:
                    insort(splices, splice, key=Splice.bounds)
        return self._text.spliced(splices), applied

    @cached_property
    def _text(self) -> Text:
        return Text(self._source)

    @cached_property
    def _is_editable(self) -> bool:
        """SOPS signs a file's plain values too, so any edit would break its decryption."""
        text = self._source
        return not (
            relevance.has_directive(text) or relevance.is_encrypted(text) or _UNCERTAIN.search(text)
        )

    def _plan(self, fix: Fix) -> Plan | None:
        fields = [edit.at for edit in fix.edits]
        fields += [edit.into for edit in fix.edits if isinstance(edit, Move)]
        if len({field.document.path for field in fields}) != 1 or not self._is_editable:
            return None
        try:
            return Plan(fix, self._outline)
        except UncleanError:
            return None

    def _outline(self, document: Document) -> Outline:
        if document not in self._outlines:
            self._outlines[document] = None
            require(document.origin is None)
            if document.host is not None:
                self._check_host(document.host)
            self._outlines[document] = Outline(self._text, document.root.span)
        outline = self._outlines[document]
        if outline is None:
            raise UncleanError
        return outline

    def _check_host(self, string: Field) -> None:
        """Only in a `|` block are a string's lines the file's lines."""
        require(self._outline(string.document).locate(string).piece.style == "|")


def apply_fixes(data: bytes, fixes: Sequence[Fix]) -> tuple[bytes, list[Fix]]:
    """A file's new bytes, in its own encoding, and the fixes that were made.

    The fixes must come from these very bytes. Those left out may apply once it is read again.
    """
    text, applied = Editor(decode_exactly(data)).apply(fixes)
    if not applied:
        return data, []
    mark = next(filter(data.startswith, _BYTE_ORDER_MARKS), b"")
    return mark + text.encode(_BYTE_ORDER_MARKS.get(mark) or json.detect_encoding(data)), applied


def _touch(ordered: list[Splice], others: list[Splice]) -> bool:
    for other in others:
        index = bisect_left(ordered, other.start, key=lambda splice: splice.end)
        if index < len(ordered) and ordered[index].start <= other.end:
            return True
    return False
