"""What cannot be read is said, and the run goes on."""

import json
import os
import random

import pytest

from placement_lint.sources import limits
from tests.manifests import BLANKET, deployment, documents

posix = pytest.mark.skipif(os.name != "posix", reason="uses links and pipes")


@pytest.fixture
def refusal(repo):
    """The message for `bad.yaml`, once a sound file beside it is seen to be checked."""

    def message():
        bad, good = repo.commit().write({"good.yaml": BLANKET}).findings()
        assert (good["path"], good["rule"]) == ("good.yaml", "empty-key-exists")
        assert (bad["path"], bad["rule"], bad["severity"]) == (
            "bad.yaml",
            "unreadable-file",
            "error",
        )
        return bad["message"]

    return message


PARTLY = "template: only its literal values were checked"


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.yaml", "{{- if .Values.on }}\ntolerations: []\n{{- end }}\n", PARTLY),
        ("a.yaml", "{% if on %}\ntolerations: []\n{% endif %}\n", PARTLY),
        ("a.yaml", "%{ if on }\ntolerations: []\n%{ endif }\n", PARTLY),
        ("values.yaml.gotmpl", "tolerations:\n{{ toYaml .More }}\n", PARTLY),
        ("pool.sh.j2", "kind: NodePool\n", "template"),
        ("a.yaml", "data: ENC[AES256_GCM,data:abc]\n", "encrypted"),
        ("a.yaml", "$ANSIBLE_VAULT;1.1;AES256\n6162\n", "encrypted"),
        ("a.yaml", "\0GITCRYPT\0\x01\x02", "encrypted"),
        ("a.yaml", "tolerations: !Ref Tolerations\n", "custom tag !Ref"),
    ],
)
def test_skipped_with_the_reason(repo, name, text, reason):
    outcome = repo.write({name: text}).run("check", "--format", "json")
    assert (outcome.status, outcome.json["findings"]) == (0, [])
    assert outcome.json["skipped"] == [{"path": name, "reason": reason}]


def test_what_names_no_placement_is_left_to_other_linters(repo):
    repo.write({"a.yaml": "key: [\n", "motd.j2": "{{ greeting }}\n"})
    report = repo.run("check", "--format", "json").json
    assert (report["findings"], report["skipped"]) == ([], [])


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("FILE_BYTES", 1 << 20, "larger than 1 MiB"),
        ("ENTRIES", 1000, "more than 1,000 lines and entries"),
        ("DOCUMENTS", 1000, "more than 1,000 documents"),
    ],
)
def test_size_limits(repo, refusal, monkeypatch, limit, value, reason):
    monkeypatch.setattr(limits, limit, value)
    repo.write({"bad.yaml": f"{deployment()}---\n".encode() * 4000})
    assert reason in refusal()


def test_binary_data(repo, refusal):
    repo.write({"bad.yaml": b"tolerations: \x01\0" + random.Random(0).randbytes(5000)})
    assert "binary data" in refusal()


def test_a_recursive_alias(repo, refusal):
    repo.write({"bad.yaml": "tolerations: &self [*self]\n"})
    assert "inside its own anchor" in refusal()


def test_ordinary_use_of_anchors_is_far_from_the_limit(repo):
    common = json.dumps({f"setting{number}": "x" * 40 for number in range(200)})
    uses = "".join(f"service{number}: {{<<: *common, tolerations: []}}\n" for number in range(300))
    assert repo.write({"values.yaml": f"common: &common {common}\n{uses}"}).found() == []


@posix
@pytest.mark.parametrize(
    ("target", "reason"),
    [("bad.yaml", "leads back to itself"), ("../outside.yaml", "leads out of the repository")],
)
def test_bad_links(repo, refusal, target, reason):
    (repo.path.parent / "outside.yaml").write_text(BLANKET)
    (repo.path / "bad.yaml").symlink_to(target)
    (repo.path / "loop").symlink_to(".")
    assert reason in refusal()


@posix
def test_a_linked_file_is_reported_once_under_its_own_name(repo):
    (repo.write({"web.yaml": BLANKET}).path / "link.yaml").symlink_to("web.yaml")
    assert repo.found() == ["web.yaml:17 warning empty-key-exists"]


@posix
def test_a_named_pipe_is_not_waited_for(repo, refusal):
    os.mkfifo(repo.path / "bad.yaml")
    assert "not a regular file" in refusal()


def test_a_file_without_permission(repo, refusal, monkeypatch):
    def guarded(path, *arguments, **options):  # No mode keeps root out.
        if path.endswith("bad.yaml"):
            raise PermissionError(13, "Permission denied")
        return open(path, *arguments, **options)  # noqa: PTH123

    monkeypatch.setattr("placement_lint.sources.snapshot.open", guarded, raising=False)
    repo.write({"bad.yaml": BLANKET})
    assert "Permission denied" in refusal()


def test_a_carriage_return_alone_ends_a_line(repo):
    text = documents(deployment("first"), deployment(nodeSelector={"spot": True}))
    (finding,) = repo.write({"web.yaml": text}).findings()
    (same,) = repo.write({"web.yaml": text.replace("\n", "\r").encode()}).findings()
    assert (same["fingerprint"], same["line"]) == (finding["fingerprint"], finding["line"])
    repo.run("check", "--fix")
    assert b"\n" not in (repo.path / "web.yaml").read_bytes()


@pytest.mark.parametrize("string", ['"{{ .pod }}"', "|\n  {{- with secret }}\n  {{- end }}"])
def test_a_mark_in_a_string_does_not_excuse_broken_yaml(repo, refusal, string):
    repo.write({"bad.yaml": f"legend: {string}\nnodeSelector:\n    pool: gpu\n  tolerations: []\n"})
    assert "not valid YAML" in refusal()


def test_a_templated_document_hides_no_literal_one(repo):
    repo.write({"all.yaml": documents(BLANKET, "data:\n  {{- range . }}\n  a: b\n  {{- end }}\n")})
    report = repo.run("check", "--format", "json").json
    assert [finding["rule"] for finding in report["findings"]] == ["empty-key-exists"]
    assert report["skipped"][0]["reason"] == PARTLY
