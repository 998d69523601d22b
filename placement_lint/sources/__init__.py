"""Files, stdin and git revisions to located trees."""
