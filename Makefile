# Each target does its own set-up, in .venv. All that it needs is Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo view test lint

demo: .venv/.installed
	rm -rf .demo
	$(BIN)/python examples/demo.py .demo
	@printf '\nRun `make view` to open it in your browser. The suites are in .demo/bike-hire.\n'

view: .venv/.installed
	env -u PASSBAR_DATABASE_URL PASSBAR_HOME=.demo/store $(BIN)/passbar view

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[otel]'
	$(BIN)/python -m compileall -q src
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@
