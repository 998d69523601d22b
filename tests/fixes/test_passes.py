import io
import shutil
import subprocess
import sys

import pytest

from placement_lint.fixes import passes as fixes

POD = """\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: web}]
"""
UNQUOTED = POD + "  nodeSelector:\n    gpu: true  # as on the nodes\n"
QUOTED = UNQUOTED.replace("true", '"true"')
NODE = """\
apiVersion: v1
kind: Node
metadata: {name: gpu-1, labels: {gpu: "true"}}
spec:
  taints: [{key: gpu, effect: NoSchedule}]
"""
TOLERATION = "  tolerations:\n    - key: gpu\n      operator: Exists\n      effect: NoSchedule\n"
needs_kustomize = pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")


def words(text):
    return text.split()


def test_a_safe_fix_is_written_and_the_status_follows_what_remains(repo):
    outcome = repo.write({"pod.yaml": UNQUOTED}).run("check", "--fix")
    assert (outcome.status, repo.read("pod.yaml")) == (0, QUOTED)
    assert "1 finding fixed." in outcome.out


def test_a_file_that_cannot_be_written_stops_no_other(repo):
    repo.write({"a.yaml": UNQUOTED, "b.yaml": UNQUOTED.replace("web", "b"), "c.yaml": UNQUOTED})
    (repo.path / "b.yaml").chmod(0o444)
    outcome = repo.run("check", "--fix")
    assert (outcome.status, repo.read("a.yaml"), repo.read("c.yaml")) == (1, QUOTED, QUOTED)
    assert "Changed a.yaml and c.yaml." in outcome.out
    assert "Left a fix out of b.yaml: it is read-only." in outcome.out
    assert "b.yaml:7" in outcome.out


def test_a_safe_fix_may_uncover_a_fault_whose_unsafe_fix_waits(repo):
    repo.write({"pod.yaml": UNQUOTED, "node.yaml": NODE})
    assert repo.found("--nodes", "node.yaml", "--fix") == ["pod.yaml:7 error no-eligible-node"]
    assert repo.read("pod.yaml") == QUOTED


@pytest.mark.parametrize("flags", [["--fix", "--unsafe-fixes"], ["--unsafe-fixes"]])
def test_fixes_settle_over_several_passes(repo, flags):
    repo.write({"pod.yaml": UNQUOTED, "node.yaml": NODE})
    outcome = repo.run("check", "--nodes", "node.yaml", *flags)
    assert words(repo.read("pod.yaml")) == words(QUOTED + TOLERATION)
    assert outcome.status == 0
    assert "2 findings fixed." in outcome.out


def test_a_fix_that_would_harm_a_running_workload_is_left_out(repo):
    deployment = """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          strategy: {type: Recreate}
          template:
            spec:
              containers: [{name: web, image: web, ports: [{hostPort: 80}]}]
              tolerations: [{key: gpu, operator: Exists}]
        """
    plain = "---\napiVersion: v1\nkind: Node\nmetadata: {name: plain-1}\n"
    repo.write({"web.yaml": deployment, "nodes.yaml": NODE + plain})
    before = repo.read("web.yaml")
    out = repo.run("check", "--nodes", "nodes.yaml", "--unsafe-fixes").out
    assert repo.read("web.yaml") == before
    assert "Left a fix out of web.yaml: it would cause a replicas-do-not-fit finding." in out
    assert "Fixable" not in out


@pytest.mark.parametrize(
    ("tail", "reason"),
    [
        (b"# more\n", "it did not remove the invalid-constraint finding"),
        (b"  broken: [\n", "the fixed text could not be read or rendered"),
    ],
)
def test_a_bad_edit_is_never_written(repo, monkeypatch, tail, reason):
    monkeypatch.setattr(fixes, "apply_fixes", lambda data, wanted: (data + tail, wanted))
    outcome = repo.write({"pod.yaml": UNQUOTED}).run("check", "--fix")
    assert (outcome.status, repo.read("pod.yaml")) == (1, UNQUOTED)
    assert f"Left a fix out of pod.yaml: {reason}." in outcome.out


def test_a_file_that_changes_meanwhile_is_left_alone(repo, monkeypatch):
    apply = fixes.apply_fixes

    def while_someone_types(data, wanted):
        repo.write({"a.yaml": "# typed\n" + UNQUOTED})
        return apply(data, wanted)

    monkeypatch.setattr(fixes, "apply_fixes", while_someone_types)
    outcome = repo.write({"a.yaml": UNQUOTED, "b.yaml": UNQUOTED}).run("check", "--fix")
    assert (repo.read("a.yaml"), repo.read("b.yaml")) == ("# typed\n" + UNQUOTED, QUOTED)
    assert outcome.status == 1
    assert "a.yaml:8:5" in outcome.out
    assert "1 finding fixed." in outcome.out
    assert "a.yaml: it changed while it was being checked." in outcome.out


def test_mode_link_encoding_and_line_ends_stay(repo):
    def encoded(text):
        return text.replace("\n", "\r\n").encode("utf-16")

    repo.write({"real/pod.yaml": encoded(UNQUOTED)})
    real, link = repo.path / "real/pod.yaml", repo.path / "link.yaml"
    real.chmod(0o640)
    link.symlink_to("real/pod.yaml")
    assert repo.run("check", "link.yaml", "--fix").status == 0
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (encoded(QUOTED), 0o640)
    assert link.is_symlink()
    assert [path.name for path in real.parent.iterdir()] == ["pod.yaml"]


def test_only_what_would_be_shown_is_fixed(repo):
    ignored = UNQUOTED.replace("as on the nodes", "placement-lint: ignore[invalid-constraint]")
    files = {"ignored.yaml": ignored, "accepted.yaml": UNQUOTED}
    repo.write(files).run("check", "--write-baseline", "baseline.json")
    assert repo.run("check", "--fix", "--baseline", "baseline.json").status == 0
    assert repo.run("check", "--fix", "--ignore", "invalid-constraint").status == 0
    assert {name: repo.read(name) for name in files} == files


def test_a_hidden_note_is_not_fixed(repo):
    old = POD + "  nodeSelector: {beta.kubernetes.io/os: linux}\n"
    repo.write({"pod.yaml": old}).run("check", "--unsafe-fixes")
    assert repo.read("pod.yaml") == old
    repo.run("check", "--unsafe-fixes", "--min-severity", "note")
    assert repo.read("pod.yaml") == old.replace("beta.", "")


def test_stdin_and_nodes_outside_the_paths_are_not_fixed(repo, monkeypatch):
    miscased = NODE.replace("NoSchedule", "noschedule")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(UNQUOTED.encode())))
    outcome = repo.write({"node.yaml": miscased}).run("check", "-", "--nodes", "node.yaml", "--fix")
    assert "<stdin>: it is not a file." in outcome.out
    assert "node.yaml: it is outside the paths given." in outcome.out
    assert [path.name for path in repo.path.iterdir()] == ["node.yaml"]
    assert repo.read("node.yaml") == miscased
    assert repo.run("check", ".", "--nodes", "node.yaml", "--fix").status == 0
    assert repo.read("node.yaml") == NODE


@pytest.mark.parametrize("folder", [".", "apps"])
@pytest.mark.parametrize(
    "form",
    [str, str.rstrip, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text],
    ids=["plain", "no last line end", "crlf", "byte order mark"],
)
def test_diff_prints_a_patch_that_git_applies(repo, monkeypatch, folder, form):
    file = repo.commit({"apps/my pöd.yaml": form(UNQUOTED).encode()}).path / "apps/my pöd.yaml"
    monkeypatch.chdir(folder)
    outcome = repo.run("check", "--diff")
    assert (outcome.status, outcome.err) == (1, "placement-lint: Would fix 1 finding in 1 file.\n")
    assert repo.git("status", "--porcelain") == ""
    subprocess.run(["git", "apply"], input=outcome.out.encode(), check=True, capture_output=True)
    assert file.read_bytes() == form(QUOTED).encode()


def test_diff_takes_unsafe_fixes_and_outranks_fix(repo):
    repo.write({"pod.yaml": QUOTED, "node.yaml": NODE})
    assert repo.run("check", "--diff").out == ""
    patch = repo.run("check", "--diff", "--fix", "--unsafe-fixes").out
    assert patch.startswith("diff --git a/pod.yaml b/pod.yaml\n--- a/pod.yaml\n+++ b/pod.yaml\n")
    assert "\n+  tolerations:\n" in patch
    assert repo.read("pod.yaml") == QUOTED


@needs_kustomize
@pytest.mark.parametrize("in_git", [True, False])
def test_a_fix_is_proved_by_rendering_it(repo, in_git):
    files = {
        "base/kustomization.yaml": "resources: [pod.yaml]\n",
        "base/pod.yaml": POD,
        "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: patch.yaml}]\n",
        "prod/patch.yaml": UNQUOTED.replace("  containers: [{name: web, image: web}]\n", ""),
    }
    (repo.commit if in_git else repo.write)(files)
    outcome = repo.run("check", "prod", "--fix")
    assert repo.read("prod/patch.yaml") == files["prod/patch.yaml"].replace("true", '"true"')
    assert outcome.status == 0
