import io
from types import SimpleNamespace

import pytest

from placement_lint.report.text import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr("os.environ", {"TERM": "xterm", "NO_COLOR": "1"})
    return clock


def test_there_is_no_bar_off_a_terminal(monkeypatch):
    monkeypatch.setattr("sys.stderr", io.StringIO())
    with progress.progress_bar() as report:
        assert report is None


def test_a_short_run_draws_nothing(monkeypatch, clock):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with progress.progress_bar() as report:
        clock.now = 0.4
        report("Reading", 1, 2)
    assert terminal.getvalue() == ""


def test_a_long_run_draws_a_bar_and_erases_it_even_on_failure(monkeypatch, clock):
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    with pytest.raises(KeyboardInterrupt), progress.progress_bar() as report:
        clock.now = 0.6
        report("Reading", 30, 90)
        raise KeyboardInterrupt
    drawn, after = terminal.getvalue().rsplit("30/90", 1)
    assert "Reading" in drawn
    show_cursor, erase_line = "\x1b[?25h", "\x1b[2K"
    assert show_cursor in after
    assert after.endswith(erase_line)
