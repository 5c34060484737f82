# The tests need PettingZoo, which does not yet install on Python 3.15.
PYTHON ?= $(or $(shell command -v python$(shell cat .python-version)),python3)
BIN := .venv/bin

.PHONY: demo test lint bare

demo: .venv/with-helpings
	$(BIN)/helpings tournament

test: .venv/with-test
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# On the newest Python, and without the extras, which could hide a need that is not stated.
bare:
	python3.15 -m venv --clear .venv/bare
	.venv/bare/bin/pip install --quiet --disable-pip-version-check .
	.venv/bare/bin/python tests/bare.py

.venv/with-helpings: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 14) or sys.exit("helpings needs Python 3.14 or later. Try: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/with-%: .venv/with-helpings
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
