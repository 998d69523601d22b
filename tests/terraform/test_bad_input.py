"""What is broken or endless is unknown, with its reason, and costs nothing else."""

import pytest

THING = 'resource "thing" "x" {\n  a = local.l0\n  b = "kept"\n}\n'


def chain(form, last, length=60):
    rows = (f"l{i} = {form.replace('@', f'local.l{i + 1}')}" for i in range(length))
    return "locals {\n" + "\n".join(rows) + f"\nl{length} = {last}\n}}\n"


def reasons(resource):
    unknowns = map(resource.unknown, resource.values["a"].walk())
    return " ".join({why.reason for why in unknowns if why})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (chain("@", "local.l0", 2), "refers to itself"),
        (chain('"${@}${@}"', '"ab"'), "too large"),
        (chain("[@, @]", "1"), "too large"),
        (chain("@ * @", "10"), "too large"),
        (chain("join(@, [@, @])", '"ab"', 30), "too large"),
        (chain("@", "1", 2000), "nested too deeply"),
        (chain("", "1.5e999999999", 0), "cannot be parsed"),
        (chain("", "1e999999999", 0), "cannot be parsed"),
        (chain("", "(" * 3000 + "1" + ")" * 3000, 0), "nested too deeply"),
        (chain("", '"${' * 1500 + "1" + '}"' * 1500, 0), "cannot be parsed"),
        (chain("", f'regex("(a+)+$", "{"a" * 60}b")', 0), "is not evaluated"),
        (chain("", "setproduct(range(999), range(999), range(999))", 0), "too large"),
        (chain("", 'templatefile("self.tftpl", {})', 0), "nested too deeply"),
        (chain("", 'file("../secret")', 0), "outside the repository"),
        (chain("", 'file("link")', 0), "outside the repository"),
        (chain("", 'file(".git/config")', 0), "outside the repository"),
        (chain("", r'file("\ud800")', 0), "cannot be parsed"),
        (chain("", 'file("gone")', 0), "cannot be opened"),
        ("locals {\n  other = 1\n  l0 = [1 +]\n}\n", "cannot be parsed"),
    ],
    ids=lambda value: value[:24],
)
def test_only_the_value_at_fault_is_unknown(repo, things, text, reason):
    (repo.path.parent / "secret").write_text("x")
    (repo.path / "link").symlink_to("../secret")
    files = {"self.tftpl": '${templatefile("self.tftpl", {})}', ".git/config": "x"}
    (resource,) = things({"main.tf": THING, "locals.tf": text, **files}).resources
    assert reason in reasons(resource)
    assert resource.values["b"].text == "kept"


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr("placement_lint.terraform.project.SPARE_STEPS", 0)
    monkeypatch.setattr("placement_lint.terraform.project.STEPS", 5000)


def test_endless_loops_run_out_of_steps(things, few_steps):
    loops = "[for a in range(999) : length([for b in range(999) : length(range(999))])]"
    (resource,) = things({"main.tf": THING + chain("", loops, 0)}).resources
    assert "too many steps" in reasons(resource)


def test_a_module_that_calls_itself(things):
    found = things({"main.tf": 'module "m" { source = "./" }\nresource "thing" "x" {}'})
    assert [why.reason for _, why in found.undecided] == ["the module calls itself"]
    assert len(found.resources) == 1


def test_modules_that_multiply(things, few_steps):
    calls = 'module "m" {{\n  count = 9\n  source = "../m{}"\n}}'
    files = {f"m{i}/main.tf": calls.format(i + 1) for i in range(30)}
    found = things(files | {"m30/main.tf": 'resource "thing" "x" { count = 0 }'})
    assert found.undecided


def test_a_count_beyond_reason(things):
    found = things({"main.tf": 'resource "thing" "x" { count = 1000000000 }'})
    assert [why.reason for _, why in found.undecided] == ["it has too many instances"]


def test_a_broken_block_costs_no_other(things):
    text = 'output "o" {\n  value = {\n\nresource "thing" "x" { a = 1 }\nresource "thing" "y" {\n'
    found = things({"main.tf": text})
    assert [one.address for one in found.resources] == ["thing.x"]
    assert [broken.span.line for broken in found.broken] == [5]


@pytest.mark.parametrize(
    "locked", [b"\0GITCRYPT\0\x01", '{"data": "ENC[AES256_GCM,data:x]", "sops": {}}']
)
def test_an_encrypted_var_file_may_replace_any_default(things, locked):
    text = 'variable "v" { default = 1 }\nresource "thing" "x" { a = var.v }'
    (resource,) = things({"main.tf": text, "terraform.tfvars": locked}).resources
    assert "is encrypted" in reasons(resource)


def test_a_sensitive_variable_is_never_read(things):
    text = (
        'variable "v" {\n default = "s"\n sensitive = true\n}\nresource "thing" "x" { a = var.v }'
    )
    assert reasons(things({"main.tf": text}).resources[0]) == "var.v is sensitive"
