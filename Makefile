PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint lowest

demo: .venv/with-helpings
	$(BIN)/helpings tournament

test: .venv/with-test
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Without the extras, which could hide a need that pyproject.toml does not state.
lowest: .venv/with-lowest
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct .
	.venv/lowest/bin/python tests/lowest.py

.venv/with-helpings: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("helpings needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/with-%: .venv/with-helpings
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
