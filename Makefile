PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, since the tests of the pages mostly wait.
WORKERS ?= $(shell expr $$(nproc) + 1)

SLOW := classroom containment declared gradebook grading install performance python release repair reports review \
	standalone web

.PHONY: demo editor quick test lint

demo: .venv/installed
	$(BIN)/mmgrade grade submissions --out grades

# An install goes on without the editor if npm fails. This does not.
editor:
	$(PYTHON) frontend/bundle.py

test: lint editor
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n $(WORKERS) --dist worksteal

# Leaves out the folders of tests that grade whole uploads.
quick: lint
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n $(WORKERS) --dist worksteal $(SLOW:%=--ignore=tests/%)

# The tests start the command hundreds of times, which is slow where Python may not cache bytecode by itself.
lint: .venv/installed-for-tests
	$(BIN)/python -m compileall -q grader
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-for-tests: .venv/installed
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
