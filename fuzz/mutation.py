"""Changes that mostly leave YAML, HCL, jsonnet and templates valid, to get past the parser."""

import re
from random import Random

from fuzz.trees import HEADER

_COMMON = ("null", "true", "-1", "0", "1.5", "2000000000", "1e999", '"1"', '""', "[]", "{}", "[[]]")
_YAML = (
    *("", "[null]", "{a: b}", "[{}]", "[a]", "{1: 2}", "*a", "&a x", "!Ref a", "${A}", "{{ .A }}"),
    *("|", "100%", "Exists", "Gt", ".nan", ".inf", '"\\0"', '"\\ud800"', "²", "..", "'[('", "'{{'"),
)
_HCL = (
    *("[null]", "{ a = null }", "[{}]", '["a"]', '{ a = "b" }', "[1, true]", '"\\u0000"', '"²"'),
    *("var.absent", "each.value", "count.index", "path.module", "toset([])", '"a: ["', '".."'),
    *("{ (var.absent) = 1 }", 'sensitive("a")', "[var.absent]", "module.a", '"${null}"'),
)
_WORD = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|[\w.$/-]+')
_ENTRY = re.compile(rb"(\s*(?:- )*)[\w\"./-]+\s*[:=]")


def mutate(data: bytes, random: Random) -> bytes:
    lines = data.split(b"\n")
    number, other = random.randrange(len(lines)), random.choice(lines)
    line = lines[number]
    name = next((one for one in lines[number::-1] if one.startswith(HEADER)), b"")
    is_hcl = name.endswith((b".tf", b".tfvars", b".hcl"))
    value = random.choice(_COMMON + (_HCL if is_hcl else _YAML)).encode()
    entry, words = _ENTRY.match(line), list(_WORD.finditer(line))
    match random.randrange(8):
        case 0 | 1 | 2 if entry:
            lines[number : _end_of(lines, number, len(entry[1]))] = [entry[0] + b" " + value]
        case 0 | 1 | 2 | 3 | 4 | 5 if words:
            word = random.choice(words)
            new = random.choice([value, value, random.choice(_WORD.findall(data))])
            lines[number] = line[: word.start()] + new + line[word.end() :]
        case 6:
            del lines[number : _end_of(lines, number, _margin(line))]
        case _:
            lines.insert(number, other)
    return b"\n".join(lines)


def _end_of(lines: list[bytes], first: int, margin: int) -> int:
    """The line after all that is nested in `first`, and after the bracket that closes it."""
    end = next((n for n in range(first + 1, len(lines)) if _margin(lines[n]) <= margin), len(lines))
    return end + lines[first].endswith((b"{", b"[", b"("))


def _margin(line: bytes) -> int:
    return len(line) - len(line.lstrip())
