"""`--fix` and `--diff`: applies fixes, and judges the result before it is written."""
