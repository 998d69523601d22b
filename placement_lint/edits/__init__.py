"""Fixes as small edits of the original text.

`outline` finds where a document's values are written, `plan` works out what a fix changes there,
`block` and `flow` turn that into splices, and `style` writes new values as the file would.
"""

from placement_lint.edits.editor import Editor, apply_fixes

__all__ = ["Editor", "apply_fixes"]
