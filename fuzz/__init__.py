"""Coverage-guided fuzzing with atheris. See docs/limits.md."""
