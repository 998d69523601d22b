import pytest

from placement_lint.sources.shell import UNKNOWN, commands


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 'b c' \"d $X\" e\\ f # g", ["a", "b c", f"d {UNKNOWN}", "e f"]),
        ("a \\\n  b \\\r\n  c", ["a", "b", "c"]),
        ('V=1.2\nexport W="v${V}"\na $W "${U:-x}" $(V)', ["a", "v1.2", "x", "1.2"]),
        ("V := 1\nall:\n\t$(HELM) $(V)", ["helm", "1"]),
        ("V=1\nif b; then\n  V=2\nfi\na $V", ["a", UNKNOWN]),
        ("V = --set x=1\nall:\n\ta $(V)", ["a", UNKNOWN]),
        ('D="$(cd "$(dirname "$0")" && pwd)"\na "$D/b"', ["a", "./b"]),
        ("- run: >\n    a b\n    --c ${{ inputs.d }}", ["a", "b", "--c", UNKNOWN]),
        ("b && X=1 sudo a c > log 2>&1", ["a", "c"]),
        ("A=aaaaaaaa\n" + "A=$A$A\n" * 60 + "a ${#A}", ["a", UNKNOWN]),
    ],
)
def test_the_words_of_a_command(text, expected):
    assert expected in [[word.raw for word in one.words] for one in commands("a.sh", text)]
