PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, since the tests of the pages mostly wait.
WORKERS ?= $(shell expr $$(nproc) + 1)

SLOW := classroom containment declared gradebook grading install performance python release repair reports review \
	standalone web

# Between them, these use every dependency.
WITH_EACH_DEPENDENCY := \
	answers/test_files.py::test_every_format_gets_the_same_marks_whatever_its_name \
	answers/test_files.py::test_equations_keep_their_fractions_and_powers \
	answers/test_files.py::test_an_answer_that_is_a_picture_goes_to_review \
	classroom/test_cluster.py::test_it_is_the_workers_sandbox_that_counts \
	install/test_dependencies.py \
	intake/test_late.py \
	intake/test_text.py \
	python/test_uploads.py::test_a_numba_kernel_prints_for_free \
	repair/test_syntax.py::test_the_edit_is_proposed_in_any_style \
	review/test_review.py::test_one_decision_covers_a_group_and_a_review_resumes_with_no_uploads \
	web/serve/test_api.py::test_a_wrong_request_is_told_why \
	web/serve/test_api.py::test_it_answers_with_what_check_writes_in_the_hand_out_and_keeps_nothing \
	'declared/test_signatures.py::test_a_right_gemm_earns_everything[cpu-bfloat16]'

.PHONY: demo editor quick test lint lowest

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

# Tries the lowest version of each dependency that pyproject.toml allows, in an environment of its own.
lowest: .venv/installed-for-tests
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct \
		--requirements pyproject.toml --extra cluster --extra numba
	$(BIN)/uv pip install --quiet --python .venv/lowest httpx hypothesis psutil pytest
	pwd > "$$(echo .venv/lowest/lib/python3.*/site-packages)/grader.pth"
	cd tests && OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= ../.venv/lowest/bin/pytest -q $(WITH_EACH_DEPENDENCY)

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
