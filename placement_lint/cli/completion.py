"""Scripts that complete commands, flags, paths and rule ids in a shell."""

import shtab

from placement_lint.cli.arguments import grammar
from placement_lint.engine.registry import all_rules

_PATHS = {"PATH": shtab.FILE, "FILE": shtab.FILE, "DIR": shtab.DIRECTORY}


def script(shell: str) -> str:
    parser, commands = grammar()
    for action in (action for command in commands.values() for action in command._actions):
        if action.metavar in ("ID", "IDS"):
            action.choices = list(all_rules())
        elif action.metavar in _PATHS:
            vars(action)["complete"] = _PATHS[action.metavar]
    return f"{shtab.complete(parser, shell)}\n"
