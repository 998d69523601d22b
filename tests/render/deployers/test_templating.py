import json
import subprocess

import pytest

from placement_lint.render.deployers.templating.data import UNKNOWN
from placement_lint.render.deployers.templating.execution import Execution
from placement_lint.render.deployers.templating.syntax import TemplateError

DATA = {"a": "Web-1", "none": "", "list": ["x", "z"], "map": {"b": "2", "a": "1"}, "on": True}
TEMPLATES = [
    "a {{- /* b */ -}} c {{ .a -}} \n d {{ `}}` }} {{ -1 }}",
    "{{ if .none }}1{{ else if eq .a `x` `Web-1` }}2{{ else }}3{{ end }}",
    "{{ with .map }}{{ .a }}{{ $.a }}{{ end }}{{ with .none }}{{ else }}empty{{ end }}",
    "{{ range $k, $v := .map }}{{ $k }}={{ $v }},{{ end }}{{ range .list }}{{ . }}{{ end }}",
    "{{ $x := 1 }}{{ range .list }}{{ $x = add $x 1 }}{{ end }}"
    "{{ if .on }}{{ $x := 9 }}{{ end }}{{ $x }}",
    '{{ define "t" }}<{{ . }}>{{ end }}{{ template "t" .a }}{{ include "t" 1 | upper }}',
    "{{ or .none .a }} {{ and .on .none }} {{ not .on }} {{ .list }} {{ .map }}",
    '{{ index .list 1 }} {{ (dict "k" .map).k.b }} {{ dig "map" "c" "d" . }} {{ hasKey .map "a" }}',
    '{{ printf "%s-%d-%q" .a 3 "q" }} {{ .a | lower | replace "-" "_" | trunc 4 | quote }}',
    '{{ join "," .list }} {{ splitList "-" .a | last }} {{ (split "-" .a)._0 }} {{ len .list }}',
    '{{ ternary "y" "n" .on }} {{ coalesce .none "c" }} {{ .none | default 3 }}',
    '{{ toJson .map }} {{ base "a/b" }} {{ dir "a/b" }} {{ .a | b64enc }}{{ "a\\nb" | nindent 2 }}',
    '{{ .a | trimPrefix "W" | trimSuffix "1" }} {{ toYaml . | fromYaml | toJson }}',
]


def test_templates_print_what_they_do_in_go(helm, tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("apiVersion: v2\nname: a\nversion: 1.0.0")
    (tmp_path / "values.yaml").write_text(json.dumps({"data": DATA}))
    named = (f'{{{{ define "{n}" }}}}{text}{{{{ end }}}}' for n, text in enumerate(TEMPLATES))
    define = '{{ define "t" }}<{{ . }}>{{ end }}'
    (tmp_path / "templates/_a.tpl").write_text(define + "".join(named).replace(define, ""))
    calls = " ".join(f'(include "{n}" .Values.data)' for n in range(len(TEMPLATES)))
    (tmp_path / "templates/a.yaml").write_text(f"a: {{{{ list {calls} | toJson }}}}")
    printed = subprocess.check_output([helm, "template", tmp_path], text=True)
    ours = [Execution().text(template, DATA) for template in TEMPLATES]
    assert ours == json.loads(printed.partition("\na: ")[2])


def test_what_is_unknown_stays_so():
    assert Execution().text("{{ .a.b | upper | default 1 }}", {"a": UNKNOWN}) == UNKNOWN


@pytest.mark.parametrize(
    "template",
    [
        "{{ if .hidden }}{{ end }}",
        "{{ .absent }}",
        "{{ now }}",
        "{{ if .a }}",
        "{{ end }}",
        "{{ define (list) }}{{ end }}",
        "{{ add " + f"`{'9' * 4300}` " * 2 + "}}",
        "{{ .a",
        "{{ (.a }}",
        "{{ index .list 5 }}",
        "{{ " + "(" * 500 + "1" + ")" * 500 + " }}",
        '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}',
        "{{ $a := .a }}" + "{{ $a = print $a $a }}" * 60,
        "{{ $a := .list }}" + "{{ $a = list $a $a }}" * 60,
        "{{ range $.list }}" * 40 + "{{ end }}" * 40,
    ],
    ids=lambda template: template[:30],
)
def test_what_cannot_be_evaluated_is_refused(template, monkeypatch):
    monkeypatch.setattr("placement_lint.render.deployers.templating.execution._MOST_STEPS", 20_000)
    with pytest.raises(TemplateError):
        Execution(strict=True).run(template, DATA | {"hidden": UNKNOWN})


def test_a_value_too_deep_to_print_is_refused():
    deep = []
    for _ in range(5000):
        deep = [deep]
    with pytest.raises(TemplateError, match="too large"):
        Execution().run("{{ . }}", deep)
