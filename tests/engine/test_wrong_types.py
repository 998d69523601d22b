"""Every wrong type, at every field that bears on placement."""

import json
from pathlib import Path
from random import Random

import pytest

from placement_lint.sources.documents import read_documents

TEXT = (Path(__file__).parents[1] / "data" / "every-field.yaml").read_text("utf-8")
OBJECTS = {document.kind: document.top.data for document in read_documents(TEXT, "").documents}
POD_SPEC = ("spec", "template", "spec")
PLACEMENT = ("nodeSelector", "tolerations", "affinity", "topologySpreadConstraints")
VALUES = (True, -7, 2.5, "text", ["text"], {"some": "text"})
ODD_VALUES = (*VALUES, None, "", [], {}, [None], [[]], 2**63, "${X}", "{{ .X }}")


def routes(value, route=()):
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*route, step), child
            yield from routes(child, (*route, step))


def replaced(value, route, new):
    if not route:
        return new
    copy = value.copy()
    copy[route[0]] = replaced(value[route[0]], route[1:], new)
    return copy


def test_the_original_is_healthy(repo):
    assert repo.write({"all.yaml": TEXT}).found() == []


@pytest.mark.parametrize("wrong", VALUES, ids=repr)
def test_a_wrong_type_in_a_pod_is_an_error(repo, wrong):
    deployment = OBJECTS["Deployment"]
    files = {
        ".".join(map(str, route[3:])) + ".json": json.dumps(replaced(deployment, route, wrong))
        for route, right in routes(deployment)
        if route[:3] == POD_SPEC and route[3:] and route[3] in PLACEMENT
        if type(right) is not type(wrong)
    }
    findings = repo.write(files).findings()
    assert len(files) > 40
    assert {f["path"] for f in findings if f["severity"] == "error"} == files.keys()


@pytest.mark.parametrize("kind", [*OBJECTS, "fragment"])
def test_no_value_anywhere_breaks_a_run(repo, kind):
    """The seed decides which faults meet in one run."""
    original = OBJECTS.get(kind) or OBJECTS["Deployment"]["spec"]["template"]
    faulty = [replaced(original, route, odd) for route, _ in routes(original) for odd in ODD_VALUES]
    Random(0).shuffle(faulty)
    others = [data for other, data in OBJECTS.items() if other != kind]
    # Of supporting objects with one name only one counts, so those go in small batches.
    size = 200 if kind in ("Deployment", "fragment") else 4
    for start in range(0, len(faulty), size):
        texts = map(json.dumps, (*others, *faulty[start : start + size]))
        repo.write({"all.yaml": "\n---\n".join(texts)})
        outcome = repo.run("check", "--min-severity=note", "--report", "html=../audit.html")
        assert outcome.status in (0, 1), outcome.err
