"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable

_MODEL = re.compile(r"[a-z]{1,3}\d{1,3}[a-z]{0,4}")
_LONGEST_QUOTE = 80


def counted(number: int, noun: str) -> str:
    """`1 node`, `3 nodes`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str], conjunction: str = "and", limit: int = 4) -> str:
    """`a, b and c`, or `a, b, c, d and 9 more`. Repeats are dropped."""
    shown = list(dict.fromkeys(words))
    if len(shown) > limit + 1:
        shown[limit:] = [f"{len(shown) - limit:,} more"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}"


def sentence(clause: str) -> str:
    """The clause with a capital and a full stop."""
    return f"{clause[:1].upper()}{clause[1:]}."


def near_spelling(word: str, choices: Iterable[str], likeness: float = 0.8) -> str | None:
    """The choice that `word` most plausibly misspells, letter case aside."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in sorted(choices) if choice != word}
    matches = get_close_matches(word.lower()[:300], by_lower, n=1, cutoff=likeness)
    return by_lower[matches[0]] if matches else None


def is_slip(one: str, other: str) -> bool:
    """Whether two names differ by case, separators, two letters swapped or one left out.

    A letter in place of another, a digit, or a word of one letter more often tells two apart.
    So does any letter in the name of a machine, such as `m6i` and `m6id`.
    """
    short, long = sorted((re.sub(r"[\W_]", "", name.lower()) for name in (one, other)), key=len)
    if short == long:
        return one != other
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    swapped = long[:at] + long[at : at + 2][::-1] + long[at + 2 :]
    if short not in (swapped, long[:at] + long[at + 1 :]):
        return False
    words = [re.findall(r"[^\W_]+", name.lower()) for name in (one, other)]
    is_a_model = all(map(_MODEL.fullmatch, {*words[0]} ^ {*words[1]}))
    is_plain = len(long) > 5 and long[at : at + 2].isalpha() and len(words[0]) == len(words[1])
    return is_plain and not is_a_model


def is_kindred_key(one: str, other: str) -> bool:
    """Whether two keys differ by a slip, or only in a prefix that is not a GPU's maker."""
    names = {key.rpartition("/")[2] for key in (one, other)}
    are_makers = one.endswith("/gpu") and other.endswith("/gpu")
    return is_slip(one, other) or (one != other and len(names) == 1 and not are_makers)


def quoted(text: str) -> str:
    """Users' text inside a sentence, where its exact characters matter."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
