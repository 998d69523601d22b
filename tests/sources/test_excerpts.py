import json

import pytest

POD = {
    "kind": "Pod",
    "apiVersion": "v1",
    "spec": {"nodeSelector": {"a": True}, "containers": [{"args": ["hunter2"]}]},
}


@pytest.mark.parametrize("text", [json.dumps(POD), json.dumps(POD).replace('"', "")])
def test_the_rest_of_a_one_line_object_is_not_quoted(repo, text):
    printed = repo.write({"pod.yaml": text}).run("check").out
    assert "true …" in printed
    assert "hunter2" not in printed
