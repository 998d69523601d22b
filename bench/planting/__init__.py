"""Plants known faults in a copy of a real repository. `python -m bench.plant` counts the finds."""
