# Needs Python 3.11 or later. Choose one with `make PYTHON=python3.12 report`.
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: guide report test lint bench clean

report: .venv/installed
	$(BIN)/tajsim report --quick --out out/report.pdf

# The README's picture of a guide. It needs poppler's pdftoppm.
guide: .venv/installed
	$(BIN)/tajsim guide --seed 1 --out out/guide.pdf
	pdftoppm -png -singlefile -r 100 out/guide.pdf docs/images/guide

# `make test MARKS=slow` runs the tests that this leaves out.
MARKS ?= not slow
test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "$(MARKS)" $(ARGS)

# mypy finds the package through a link that has the package's name.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/link && ln -sfn ../.. .venv/link/tajsim
	cd .venv/link && ../bin/mypy --config-file ../../pyproject.toml -p tajsim
	$(BIN)/lint-imports --no-cache

# `make bench ARGS="speed memory"` runs only those parts.
bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py $(ARGS)

clean:
	rm -rf .venv build dist tajsim.egg-info

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "tajsim needs Python 3.11 or later, with its venv module." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch .venv/installed $@
