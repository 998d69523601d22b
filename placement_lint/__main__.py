from placement_lint.cli.main import run

run()
