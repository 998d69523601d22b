PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint docs bench conformance clean

demo: $(VENV)/.product ## Lint the example repositories
	@for example in eks shop; do \
		printf '\n== examples/%s ==\n\n' $$example; \
		(cd examples/$$example && ../../$(BIN)/placement-lint check . --fail-on never) || exit; \
	done

test: lint ## Run ruff, mypy and pytest
	$(BIN)/python -m pytest -n auto $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.dev ## Refresh the output that the manual shows; needs kustomize
	UPDATE_DOCS=1 FAIL_ON_SKIP=1 $(BIN)/python -m pytest -q tests/integration/test_manual.py -k console

bench: $(VENV)/.dev ## Time whole commands side by side; see docs/benchmarks.md
	$(BIN)/python -m bench $(ARGS)

conformance: $(VENV)/.dev ## Compare verdicts with a real control plane; see docs/conformance.md
	$(BIN)/python -m conformance $(ARGS)

clean:
	rm -rf $(VENV) .tools build dist *.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: set PYTHON")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/.product
