PYTHON ?= python3
BIN := .venv/bin
DEMO := $(BIN)/epigraph -w .demo

.PHONY: install demo test lint reference

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	@$(DEMO) stop > /dev/null
	@rm -rf .demo
	$(DEMO) shift examples/vault
	$(DEMO) search "how long can the gateway work offline?" --top-k 3
	@$(DEMO) stop > /dev/null

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

test: lint
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

reference: install
	$(BIN)/python -m epigraph.cli.reference > docs/reference.md
