import pytest

from placement_lint.sources.imprints import Imprints
from placement_lint.sources.relevance import Vocabulary
from placement_lint.sources.text import Text

WORDS = Vocabulary(["toleration"], kinds=["Pod"])
POD = "kind: Pod\nspec:\n  image: web:1\n  replicas: 2\n  env: [a, b]\n  zone: &z one\n  also: *z\n"


def read(text):
    text.has("secret")
    spec = text.contents(WORDS).documents[0].top["spec"]
    return bool(spec["image"]), spec["replicas"].integer, spec["zone"].raw


def fits(edited, reader=read, original=POD):
    text, imprints = Text("pod.yaml", original.encode()), Imprints()
    reader(text)
    imprint = imprints.of(text)
    stored = Imprints(imprints.questions())
    return stored.fits(Text("pod.yaml", edited.encode()), imprint)


@pytest.mark.parametrize(
    ("old", "new"),
    [("web:1", "web:2"), ("[a, b]", "[c]"), ("spec:", "# Why\n\nspec:"), ("\n", "\r\n")],
)
def test_what_was_not_read_may_differ(old, new):
    assert fits(POD.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("replicas: 2", "replicas: 3"),
        ("replicas: 2", "replicas: '2'"),
        ("web:1", "null"),
        ("web:1", "'tolerations: []'"),
        ("[a, b]", "{a: b}"),
        ("[a, b]", "[a, b"),
        ("[a, b]", "[{a: 1, a: 2}]"),
        ("[a, b]", "[!Ref a]"),
        ("[a, b]", "[secret]"),
        ("*z", "one"),
        ("  env:", "  more: 1\n  env:"),
        ("  image: web:1\n  replicas: 2\n", "  replicas: 2\n  image: web:1\n"),
        ("*z\n", "*z\n---\nkind: Pod\n"),
    ],
)
def test_what_was_read_or_shows_without_reading_may_not(old, new):
    assert not fits(POD.replace(old, new))


def test_lines_may_not_move_in_a_text_that_the_result_points_into():
    text, imprints = Text("pod.yaml", POD), Imprints(pointed_into={"pod.yaml"})
    read(text)
    imprint = imprints.of(text)
    stored = Imprints(imprints.questions())
    assert stored.fits(Text("pod.yaml", f"{POD}# Last\n"), imprint)
    assert not stored.fits(Text("pod.yaml", f"# First\n{POD}"), imprint)


def test_a_text_that_was_read_whole_has_no_imprint():
    assert not fits(f"{POD}# More\n", Text.whole)


def test_a_file_that_bears_on_nothing_may_change_until_it_does():
    def scan(text):
        text.contents(WORDS)

    assert fits("kind: Service\nspec: {port: 2}\n", scan, "kind: Service\n")
    assert not fits("kind: Service\ntolerations: []\n", scan, "kind: Service\n")
