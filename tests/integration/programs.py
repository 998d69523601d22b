"""Runs real programs."""

import os
import subprocess

_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
}


def run(folder, *command, status=0, env=None):
    """Its stdout and stderr together. It must exit with `status`, unless that is None."""
    done = attempt(folder, *command, env=env)
    assert status in (None, done.returncode), done.stdout
    return done.stdout


def attempt(folder, *command, env=None):
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("GIT_")}
    return subprocess.run(
        command,
        cwd=folder,
        env={**inherited, **_IDENTITY, "GIT_CONFIG_GLOBAL": os.devnull, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )


def git(folder, *arguments, **options):
    return run(folder, "git", *arguments, **options)
