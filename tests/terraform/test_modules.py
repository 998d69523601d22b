"""Resources, modules and the places of their values."""

import json

import pytest


def place(field):
    return f"{field.span.path}:{field.span.line}"


def test_count_for_each_and_dynamic(things):
    found = things({"main.tf": """
        resource "thing" "counted" {
          count = 2
          a     = count.index
        }
        resource "thing" "keyed" {
          for_each = { x = ["p", "q"] }
          part { a = each.key }
          dynamic "part" {
            for_each = each.value
            iterator = it
            content { a = "${it.key}${it.value}" }
          }
        }
        resource "thing" "off" { count = 0 }
    """})  # fmt: skip
    assert {one.address: one.values.data for one in found.resources} == {
        "thing.counted[0]": {"a": 0},
        "thing.counted[1]": {"a": 1},
        'thing.keyed["x"]': {"part": [{"a": "x"}, {"a": "0p"}, {"a": "1q"}]},
    }


def test_a_value_keeps_its_place_through_modules_and_outputs(things):
    files = {
        "main.tf": """
            variable "pools" { type = map(object({ key = string, size = optional(number, 2) })) }
            module "names" {
              source = "./modules/names"
              pools  = var.pools
            }
            resource "thing" "x" { a = merge({ b = 1 }, module.names.first) }
        """,
        "modules/names/main.tf": 'variable "pools" {}\noutput "first" { value = var.pools.gpu }',
        "terraform.tfvars": 'pools = {\n  gpu = {\n    key = "k"\n  }\n}',
    }
    a = things(files).resources[0].values["a"]
    assert a.data == {"b": 1, "key": "k", "size": 2}
    assert [place(a[key]) for key in ("b", "key", "size")] == [
        "main.tf:6",
        "terraform.tfvars:3",
        "main.tf:1",
    ]


def test_yaml_keeps_its_places_through_templates_and_encoding(things):
    files = {
        "main.tf": """
            locals {
              tolerations = [{
                key = "gpu"
              }]
            }
            resource "thing" "x" {
              a = templatefile("${path.module}/values.yaml", {
                role = aws_iam_role.x.arn
                more = yamlencode({ tolerations = local.tolerations })
              })
            }
        """,
        "values.yaml": "role: ${role}\npool: batch\nworker:\n  ${indent(2, more)}\n",
    }
    (resource,) = things(files).resources
    (document,) = resource.documents_in(resource.values["a"])
    key = document.top.at("worker.tolerations").items()[0]["key"]
    assert (key.text, place(key), place(document.top["pool"])) == (
        "gpu",
        "main.tf:3",
        "values.yaml:2",
    )
    assert document.top["role"].unknown


def test_an_unknown_stays_in_its_own_value(things):
    (resource,) = things({"main.tf": """
        variable "extra" {}
        data "other" "x" {}
        resource "thing" "x" {
          before = merge(var.extra, { a = "1" })
          after  = merge({ a = "1" }, var.extra)
          list   = concat(["a"], var.extra)
          pair   = { a = "1", b = data.other.x.id, c = uuid() }
          either = var.extra ? { a = "1", b = "2" } : { a = "1", b = "3" }
        }
    """}).resources  # fmt: skip
    top = resource.values
    assert (top.at("before.a").text, top.at("before.b").unknown) == ("1", True)
    assert top.at("after.a").unknown
    assert [item.unknown for item in top["list"].items()] == [False, True]
    assert top["pair"].data == {"a": "1", "b": None, "c": None}
    assert top["either"].data == {"a": "1", "b": None}
    assert resource.unknown(top.at("pair.b")).reason == "data.other.x.id comes from a data source"


def test_an_unknown_count_makes_no_instance(things):
    found = things({"main.tf": 'variable "n" {}\nresource "thing" "x" { count = var.n }'})
    assert found.resources == []
    assert [(at, why.reason) for at, why in found.undecided] == [("thing.x", "var.n has no value")]


def test_the_json_syntax(things):
    dynamic = {"part": {"for_each": "${var.keys}", "content": {"a": "k-${part.value}"}}}
    files = {
        "main.tf.json": json.dumps(
            {
                "variable": {"keys": {"type": "set(string)"}},
                "resource": {"thing": {"x": {"//": "note", "inner": {"dynamic": dynamic}}}},
            }
        ),
        "terraform.tfvars.json": '{"keys": ["${b}", 1]}',
    }
    assert things(files).resources[0].values.data == {
        "inner": [{"part": [{"a": "k-${b}"}, {"a": "k-1"}]}]
    }


def test_tofu_files_and_overrides_win(values):
    files = {
        "main.tf": 'resource "thing" "x" { a = "shadowed" }',
        "main.tofu": 'variable "v" { default = 1 }\nresource "thing" "x" { a = var.v }',
        "a_override.tf": 'variable "v" { default = 2 }',
    }
    assert values(files) == {".": 2}


def test_a_folder_may_have_tofu_in_its_name(values):
    assert values({".tofu/main.tf": 'resource "thing" "x" { a = 1 }'}) == {".tofu": 1}


def test_a_provider_is_followed_through_module_calls(things):
    files = {
        "main.tf": """
            provider "thing" { host = "first" }
            provider "thing" {
              alias = "east"
              host  = "second"
            }
            module "a" { source = "./m" }
            module "b" {
              source    = "./m"
              providers = { thing = thing.east }
            }
        """,
        "m/main.tf": 'resource "thing" "x" {}',
    }
    hosts = [one.provider.argument("host").value for one in things(files).resources]
    assert hosts == ["first", "second"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("/* é */ " + text.rstrip()).encode(),
    ],
)
def test_however_the_file_is_saved(values, saved):
    text = 'resource "thing" "x" {\n  a = <<-E\n    é\n  E\n}\n'
    assert values({"main.tf": saved(text)}) == {".": "é\n"}
