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
        ("V=1\n[ b ] && V=2\na $V", ["a", UNKNOWN]),
        ("V=1\ncase $1 in\n  b) V=2 ;;\nesac\na $V", ["a", UNKNOWN]),
        ("V=1\nfor V in b c; do a $V; done", ["a", UNKNOWN]),
        ("V=1\nV+=2\na $V", ["a", UNKNOWN]),
        ("V=1\nread -r V\na $V", ["a", UNKNOWN]),
        ("V = --set x=1\nall:\n\ta $(V)", ["a", UNKNOWN]),
        ('D="$(cd "$(dirname "$0")" && pwd)"\na "$D/b"', ["a", "./b"]),
        ("- run: >\n    a b\n    --c ${{ inputs.d }}", ["a", "b", "--c", UNKNOWN]),
        ("b && X=1 sudo a c > log 2>&1", ["a", "c"]),
        ("A=aaaaaaaa\n" + "A=$A$A\n" * 60 + "a ${#A}", ["a", UNKNOWN]),
    ],
)
def test_the_words_of_a_command(text, expected):
    assert expected in [[word.raw for word in one.words] for one in commands("a.sh", text)]


WORKFLOW = """
jobs:
  one:
    defaults: {run: {working-directory: usual}}
    steps:
      - run: a
        working-directory: ${{ github.workspace }}/own
      - run: |
          cd below
          a
      - name: next
        run: a
  two:
    steps:
      - run: a
"""


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.sh", "(cd b; a)\na", ["b", "."]),
        ("a.sh", "(\n  cd b\n  a\n)\na", ["b", "."]),
        ("a.sh", "pushd b\npushd c > /dev/null\na\npopd\na\npopd\na", ["b/c", "b", "."]),
        ("a.sh", "if c; then\n\tcd b && a\nfi\ncase $1 in c) a ;; esac", ["b", "b"]),
        ("Makefile", "all:\n\tcd b; a\n\ta", ["b", "."]),
        ("cd.yml", WORKFLOW, ["./own", "usual/below", "usual", "."]),
        ("cd.yml", WORKFLOW.replace("\n", "\r\n"), ["./own", "usual/below", "usual", "."]),
        (".gitlab-ci.yml", "b:\n script:\n - cd b\n - a\nc:\n script:\n - a", ["b", "."]),
    ],
)
def test_the_folder_of_a_command(path, text, expected):
    assert [one.folder for one in commands(path, text) if one.words[0].raw == "a"] == expected
