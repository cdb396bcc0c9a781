# Each target sets up what it needs in .venv, at the versions in constraints.txt.
# cld3-py has no build for a later Python yet.
PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/neural.installed
	$(BIN)/sumlens demo --out run

# Each worker loads its own models, hence the cap.
test: .venv/test.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/benchmark.installed
	$(BIN)/python benchmarks/lexical.py

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[$*]"
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Sumlens needs Python 3.14: run make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
