"""What sort a file is, by its name alone."""

NOISE_FOLDERS = frozenset(
    {".git", ".terraform", ".venv", "node_modules", "vendor", "testdata", "test-data", "test_data"}
)
NOISE_FILES = (".schema.json", ".schema.yaml")
TEMPLATE_FILES = (".gotmpl", ".j2", ".jinja", ".jinja2", ".tftpl", ".tmpl", ".tpl")


def is_manifest_name(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".json")) or path.endswith("Kustomization")


def is_terraform_module_name(path: str) -> bool:
    return path.endswith((".tf", ".tf.json", ".tofu", ".tofu.json"))


def is_var_file(path: str) -> bool:
    return path.endswith((".tfvars", ".tfvars.json"))


def is_hcl_name(path: str) -> bool:
    return is_terraform_name(path) and not path.endswith(".json")


def is_terraform_name(path: str) -> bool:
    """A configuration, a var file, or one of Terragrunt's."""
    return is_terraform_module_name(path) or is_var_file(path) or path.endswith(".hcl")


def is_jsonnet_name(path: str) -> bool:
    return path.endswith((".jsonnet", ".libsonnet"))


def is_program_name(path: str) -> bool:
    """What is evaluated, and may read any other file."""
    return is_terraform_name(path) or is_jsonnet_name(path)


def is_script_name(path: str) -> bool:
    return path.endswith((".sh", ".bash", ".mk", "Makefile"))


def is_template_name(path: str) -> bool:
    """A template by its name alone. A chart's `_helpers.tpl` is no document of its own."""
    return path.endswith(TEMPLATE_FILES) and "templates/_" not in path


def is_declarative_name(path: str) -> bool:
    """What may spell out a Kubernetes object or a release."""
    return is_manifest_name(path) or is_template_name(path) or is_terraform_name(path)


def is_fixture(path: str) -> bool:
    """A test's input may be broken on purpose. Real manifests go by the name too, so it is read."""
    folders = path.lower().split("/")[:-1]
    return any(folder.strip("_").endswith(("fixture", "fixtures")) for folder in folders)


def is_noise(path: str) -> bool:
    """Vendored code, test data and schemas, whose placement fields are placeholders."""
    return path.endswith(NOISE_FILES) or not NOISE_FOLDERS.isdisjoint(path.lower().split("/")[:-1])
