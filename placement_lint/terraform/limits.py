"""How much evaluation is too much. What passes a limit is unknown."""

from dataclasses import dataclass

FILE_CHARACTERS = 8_000_000
SIZE = 200_000
"""The values in one value, were it written out. A string counts one for each 16 characters."""
CHARACTERS = 16 * SIZE
INSTANCES = 2_000
"""Of one `count` or `for_each`."""
NUMBER_BITS = 256
STEPS = 60_000
"""For each environment."""
SPARE_STEPS = 300_000
"""For all environments together, once their own are spent."""


@dataclass(slots=True)
class Budget:
    steps: int
    spare: "Budget | None" = None

    def spend(self, steps: int = 1) -> bool:
        """Whether there was enough left."""
        self.steps -= steps
        return self.steps >= 0 or (self.spare is not None and self.spare.spend(steps))
