"""What adopting the linter leaves in a repository does not change its findings."""

import pytest

from tests.integration.samples import POOL, WEB


@pytest.mark.parametrize(
    "writing",
    [
        ("--write-baseline", "kept.json"),
        ("--report", "json=kept.json"),
        ("--report", "gitlab=kept.json"),
        ("--report", "sarif=kept.json"),
    ],
)
def test_our_own_file_does_not_pass_for_the_declaration_of_a_pool(repo, writing):
    repo.commit({"pool.yaml": POOL, "web.yaml": WEB.replace("general", "generall")})
    repo.run("check", *writing)
    assert "generall" in repo.read("kept.json")
    assert repo.found() == ["web.yaml:10 warning no-eligible-node"]
