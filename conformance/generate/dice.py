"""Random choices that read well in a manifest."""

from collections.abc import Callable, Mapping
from random import Random
from typing import TypeVar

from conformance.scenario import Json

T = TypeVar("T")


class Dice(Random):
    def one(self, *choices: T) -> T:
        return self.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def several(self, make: Callable[["Dice"], T], most: int) -> list[T]:
        """At least one, and more often few than many."""
        return [make(self) for _ in range(min(self.randint(1, most), self.randint(1, most + 1)))]

    def some(self, **entries: tuple[float, object]) -> Json:
        """Each entry, with its probability."""
        return {key: value for key, (odds, value) in entries.items() if self.chance(odds)}

    def pick(self, choices: Mapping[str, tuple[T, ...]], probability: float) -> dict[str, T]:
        """Some of the keys, each with one of its values."""
        return {k: self.choice(values) for k, values in choices.items() if self.chance(probability)}
