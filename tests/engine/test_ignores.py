import pytest

from tests.manifests import BLANKET

COMMENT = "# placement-lint: ignore[empty-key-exists] it must outlive the node"
ITEM = "        - operator: Exists\n"


@pytest.mark.parametrize(
    "text",
    [
        BLANKET.replace(ITEM, f"{ITEM[:-1]}  {COMMENT}\n"),
        BLANKET.replace(ITEM, f"        {COMMENT}\n{ITEM}"),
        BLANKET.replace(ITEM, f"        {COMMENT}\n        # and more words\n{ITEM}"),
        BLANKET.replace("tolerations:\n", f"tolerations:  {COMMENT}\n"),
        BLANKET.replace(ITEM, f"        {COMMENT}\n{ITEM}").replace("\n", "\r\n"),
    ],
)
def test_on_the_line_or_above(repo, text):
    outcome = repo.write({"web.yaml": text.encode()}).run(
        "check", "--min-severity", "note", "--format", "json"
    )
    assert (outcome.status, outcome.json["findings"]) == (0, [])
    assert outcome.json["summary"]["ignored"] == 1


def test_a_trailing_comment_does_not_reach_the_next_item(repo):
    second = "        - {operator: Exists, effect: NoExecute}\n"
    repo.write({"web.yaml": BLANKET.replace(ITEM, f"{ITEM[:-1]}  {COMMENT}\n{second}")})
    assert repo.found() == ["web.yaml:18 warning empty-key-exists"]


def test_one_that_silences_nothing_is_a_note_unless_its_rule_is_off(repo):
    repo.write({"map.yaml": f"{COMMENT}\na: 1\n"})
    assert repo.found("--min-severity", "note") == ["map.yaml:1 note unused-ignore"]
    assert repo.found("--min-severity", "note", "--ignore", "empty-key-exists") == []


def test_an_unknown_rule_is_a_warning_with_the_near_spelling(repo):
    repo.write({"map.yaml": "a: 1  # placement-lint: ignore[empty-key-exist]"})
    (finding,) = repo.findings()
    assert (finding["column"], finding["remedy"]) == (32, "Did you mean empty-key-exists?")
