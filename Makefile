PYTHON ?= python3
BIN := .venv/bin

.PHONY: book lab edit pdf test types refresh

book: .venv/installed
	$(BIN)/bayesbook build

lab: .venv/installed
	$(BIN)/bayesbook lab $(LAB_OPTIONS)

edit: .venv/installed-for-tests
	$(BIN)/bayesbook edit $(LAB_OPTIONS)

pdf: .venv/installed
	$(BIN)/bayesbook pdf

refresh: .venv/installed-for-tests
	$(BIN)/bayesbook refresh

# Beside the build, nice keeps mypy for the seconds in which Sphinx leaves a core idle.
types: .venv/installed-for-tests
	nice $(BIN)/mypy

# On two cores a third worker runs while the others wait for a browser or a kernel.
# The files of tests are dealt out in order. The short ones come last, so the workers end together.
test: export OMP_NUM_THREADS = 1
test: export OPENBLAS_NUM_THREADS = 1
test: export PYTHONDONTWRITEBYTECODE =
test: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(MAKE) -j 2 types book
	$(BIN)/pytest --nbval --nbval-current-env -n 3 --dist loadfile \
		--no-loadscope-reorder tests book lib README.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

# pip would compile on one core, and the packages' own tests too.
.venv/installed-for-tests: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --no-compile -e ".[test]"
	-$(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib
	touch .venv/installed $@
