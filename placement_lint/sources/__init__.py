"""Files, stdin and git revisions to located trees, and edits back to files."""
