import re
import shlex

import pytest

from placement_lint.cli.arguments import parse


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("check absent", "absent: no such file"),
        ("check --select empty-key-exist", "empty-key-exists"),
        ("check --report sarif", "FORMAT=FILE"),
        ("check --kubernetes-version latest", "write it as 1.34"),
        ("check --config absent.yaml", "absent.yaml"),
        ("check --baseline absent.json", "absent.json"),
        ("check --nodes .", "no nodes"),
        ("check --since HEAD", "git repository"),
        ("check --output absent/report.txt", "cannot write"),
        ("check --format xml", "xml"),
        ("rules no-such-rule", "no-such-rule"),
        ("nodes . --update a.yaml --output b.yaml", "takes no --output"),
        ("lint", "check"),
    ],
)
def test_bad_usage_exits_2_and_says_why(repo, arguments, said):
    status, out, err = vars(repo.run(*arguments.split())).values()
    assert (status, out) == (2, "")
    assert said in err


@pytest.mark.parametrize("command", ["check", "explain", "nodes", "rules"])
def test_the_examples_in_the_help_are_valid(capsys, command):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    examples = re.findall(
        rf"^  .*placement-lint ({command}[^#>\n]*)", capsys.readouterr().out, re.M
    )
    assert {parse(shlex.split(example)).command for example in examples} == {command}
