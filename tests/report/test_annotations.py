import json
from dataclasses import replace

from placement_lint.model.finding import Severity
from placement_lint.report.formats import format_result
from tests.report.samples import ERROR, RESULT, at, many, result_of


def command_for(**fields):
    return format_result("github", result_of(replace(ERROR, **fields))).split("\n")[0]


def test_commands_come_worst_first_and_then_the_summary():
    assert format_result("github", replace(RESULT, prefix="deploy/")).splitlines()[:3] == [
        "::error file=deploy/ml/train.yaml,line=12,endLine=12,col=5,endColumn=14,"
        "title=no-eligible-node::Job ml/train has no node: gpu-1 has the taint gpu:NoSchedule."
        "%0ATolerate the taint.%0ASee deploy/nodes.yaml:7: the taint",
        "::warning file=deploy/apps/web.yaml,line=9,endLine=10,title=toleration-without-placement"
        "::Deployment shop/web tolerates dedicated=web, but nothing sends it there."
        "%0ASelect those nodes.%0AnodeSelector:%0A  pool: web",
        "Found 1 error and 1 warning. 3 of 4 workloads were judged against nodes.",
    ]


def test_a_note_is_a_notice():
    assert command_for(severity=Severity.NOTE).startswith("::notice ")


def test_a_path_is_encoded():
    command = command_for(location=at("::a,b%0A\r\n.yaml", 1))
    assert command.startswith("::error file=%3A%3Aa%2Cb%250A%0D%0A.yaml,line=1,")


def test_a_message_is_no_command_even_when_decoded():
    command = command_for(message="::stop-commands::100%", advice="##[error]", related=())
    assert command.endswith(r"::\x3a:stop-commands::100%25%0A##\u005berror]")


def test_a_long_message_is_cut_between_escapes():
    assert command_for(message="%" * 5000).endswith("::" + "%25" * 4095 + "…")


def test_the_log_says_what_the_cap_leaves_out():
    *commands, last = format_result("github", result_of(*many(13))).splitlines()
    assert sum(line.startswith("::warning") for line in commands) == 13
    assert last.startswith("GitHub shows 10 annotations of each level, and so leaves out 3.")


def test_a_gitlab_issue():
    warning, error, *_ = json.loads(format_result("gitlab", replace(RESULT, prefix="deploy/")))
    assert warning["severity"] == "major"
    assert error == {
        "description": f"{ERROR.message} Tolerate the taint.",
        "check_name": "no-eligible-node",
        "fingerprint": "f2",
        "severity": "critical",
        "location": {"path": "deploy/ml/train.yaml", "lines": {"begin": 12}},
    }


def test_a_gitlab_path_is_valid_unicode_from_the_root():
    finding = replace(ERROR, location=at("../é\udc80.yaml", 1))
    (issue,) = json.loads(format_result("gitlab", result_of(finding, prefix="deploy/")))
    assert issue["location"]["path"] == r"é\udc80.yaml"
