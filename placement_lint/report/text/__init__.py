"""Reports for a terminal or a CI log, one module for each command."""
