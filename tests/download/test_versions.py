import pytest

from placement_lint.download.versions import newest

VERSIONS = [
    "0.1.2",
    "0.2.3",
    "0.2.9",
    "1.2.3",
    "v1.2.9",
    "1.10.0",
    "2.0.0-rc.2",
    "2.0.0-rc.10",
    "x",
]


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        ("", "1.10.0"),
        ("*", "1.10.0"),
        ("1.2.9", "v1.2.9"),
        ("1.2", "v1.2.9"),
        ("1.2.x", "v1.2.9"),
        ("~1.2.3", "v1.2.9"),
        ("^1.2.3", "1.10.0"),
        ("^0.1", "0.1.2"),
        ("~0", "0.2.9"),
        (">= 0.2, < 1.2.9", "1.2.3"),
        (">0.1 <=1.2", "v1.2.9"),
        ("0.1.0 - 0.2.3", "0.2.3"),
        ("0.1.x || 0.2.x !=0.2.9", "0.2.3"),
        (">=0.0.0-0", "2.0.0-rc.10"),
        ("3", None),
        ("stable", None),
    ],
)
def test_newest(wanted, chosen):
    assert newest(VERSIONS, wanted) == chosen
