PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench conformance clean

demo: $(VENV)/.product ## Lint the example repository
	@cd examples/shop && ../../$(BIN)/placement-lint check . --fail-on never

test: lint ## Run ruff, mypy and pytest
	$(BIN)/python -m pytest -n auto $(PYTEST_ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.dev ## Time whole commands side by side; see docs/benchmarks.md
	$(BIN)/python -m bench $(ARGS)

conformance: $(VENV)/.dev ## Compare verdicts with a real control plane; see docs/conformance.md
	$(BIN)/python -m conformance $(ARGS)

clean:
	rm -rf $(VENV) .tools build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.product
