"""`python -m fuzz TARGET CORPUS [libFuzzer flags]`. CORPUS is a folder of manifests, and grows."""

import sys
from random import Random

import atheris

_VALUES = (
    *("", "null", "true", "-1", "0", "1.5", "2000000000", "1e999", "'1'", "''", "[]", "{}", "[[]]"),
    *("[null]", "{a: b}", "*a", "&a x", "!Ref a", "${A}", "{{ .A }}", "|", "100%", "Exists", "Gt"),
)


def _mutate(data: bytes, most: int, seed: int) -> bytes:
    """Mostly by lines, since changed bytes seldom leave valid YAML."""
    random = Random(seed)
    lines = data.split(b"\n")
    number, other = random.randrange(len(lines)), random.choice(lines)
    key, colon, _ = lines[number].partition(b":")
    match random.randrange(7):
        case 0 | 1:
            lines[number] = key + colon + b" " + random.choice(_VALUES).encode()
        case 2:
            lines[number] = key + colon + other.partition(b":")[2]
        case 3:
            del lines[number : number + random.randint(1, 4)]
        case 4:
            lines.insert(number, other)
        case _:
            return bytes(atheris.Mutate(data, most))
    return b"\n".join(lines)[:most]


def main() -> None:
    with atheris.instrument_imports(include=["placement_lint"]):
        from fuzz.targets import TARGETS
        from placement_lint.engine.registry import all_rules

        all_rules()
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of {', '.join(TARGETS)}.")
    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]], custom_mutator=_mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
