import pytest

from tests.charts import CHARTS, cached_chart

pytestmark = pytest.mark.usefixtures("cache")

GPU = "nodeSelector: {pool: gpu}"
INSTALL = "helm upgrade --install web ./chart -f prod.yaml"


@pytest.mark.parametrize(
    "files",
    [
        {"deploy.sh": INSTALL},
        {"bin/deploy.sh": f"set -e\nif true; then {INSTALL} --wait; fi"},
        {"deploy.sh": "cd chart\nhelm install web . --values=../prod.yaml"},
        {"Makefile": f"a:\n\tcd chart && ls\nb:\n\t@{INSTALL}"},
        {".github/workflows/cd.yml": f"jobs:\n  cd:\n    steps:\n      - run: {INSTALL}"},
        {"README.md": f"Run:\n\n```sh\n$ {INSTALL}\n```"},
    ],
    ids=["script", "from the top", "cd", "make", "workflow", "readme"],
)
def test_a_command_is_rendered(charted, selectors, gaps, where, files):
    charted.render({"prod.yaml": GPU, **files})
    assert (selectors(), gaps(), charted.standing) == ({"web": {"pool": "gpu"}}, [], [])
    assert where(charted.pod()["nodeSelector"]["pool"]) == "prod.yaml:1"


def test_settings_beat_files(charted, selectors, where):
    script = f"{INSTALL} -n shop --set-string nodeSelector.a=1 \\\n --set nodeSelector.pool=b,x=$Y"
    charted.render({"prod.yaml": GPU, "deploy.sh": script, "README.md": script})
    assert selectors() == {"web": {"pool": "b", "a": "1"}}
    assert where(charted.pod()["nodeSelector"]["pool"]) == "deploy.sh:2"
    assert charted.only().namespace == "shop"


@pytest.mark.parametrize(
    "script",
    [
        f"# {INSTALL}",
        f"echo {INSTALL}",
        f"{INSTALL} $MORE",
        f"{INSTALL} --dry-run",
        f"{INSTALL} --reuse-values",
        f"{INSTALL} --set $MORE",
        f"{INSTALL} -f secrets.yaml",
        f"{INSTALL} -f ../../outside.yaml",
        f"cd $SOMEWHERE\n{INSTALL}",
        "helm install web ./chart -f $FILE",
        "helm install web $CHART -f prod.yaml",
        "helm install web theirs/web",
        "helm install web theirs/web -f chart/values.yaml",
    ],
)
def test_a_command_that_is_not_wholly_understood_changes_nothing(charted, gaps, script):
    charted.render({"prod.yaml": GPU, "deploy.sh": script})
    assert (charted.labels, charted.standing, gaps()) == (["chart"], ["prod.yaml"], [])


def test_a_readme_does_not_mean_a_file_above_it(charted):
    charted.render({"prod.yaml": GPU, "docs/README.md": INSTALL})
    assert charted.standing == ["prod.yaml"]


@pytest.mark.parametrize("chart", ["theirs/certs", f"certs --repo {CHARTS}"])
def test_a_remote_chart_is_a_gap_until_it_is_downloaded(repo, helm, selectors, gaps, chart):
    files = {
        "setup.sh": f"helm repo add theirs {CHARTS}",
        "certs/values.yaml": GPU,
        "certs/up.sh": f"V=1.0.0\nhelm install certs {chart} --version $V -f values.yaml",
    }
    repo.render(files)
    assert gaps() == ["remote-chart certs/up.sh:2"]
    cached_chart()
    repo.render()
    assert (selectors(), gaps()) == ({"certs": {"pool": "gpu"}, "certs-webhook": None}, [])
