"""The `helm` commands of scripts, Makefiles, CI jobs and READMEs. None of these is run."""
