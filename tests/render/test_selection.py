import json

import pytest

from placement_lint.render.kustomize.selection import Subject
from placement_lint.sources.documents import read_documents


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "selected"),
    [
        ("web-.*", True),
        ("[a-z]+-[0-9]", True),
        ("api-.*", False),
        ("[a-z]+-[a-z]", False),
        # What Python would refuse, warn of or never finish is left to Kustomize's output.
        ("[[:alpha:]]", True),
        ("[a--b]", True),
        ("x{99999999999}", True),
        ("(" * 2000 + ")" * 2000, True),
        ("(x+)+y", True),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_target_names_by_pattern(name, selected):
    text = json.dumps({"metadata": {"name": "web-1"}, "target": {"name": name}})
    (document,) = read_documents(text, "a.yaml").documents
    assert Subject.of(document).is_selected_by(document.top["target"]) is selected
