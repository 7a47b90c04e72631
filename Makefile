PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Four even on two cores, because the tests of the service spend much of their time waiting.
PARALLEL := --numprocesses 4 --dist worksteal
# The tests' databases go on a memory disk, where there is one, since half of their time goes on syncing.
export PYTEST_DEBUG_TEMPROOT ?= $(wildcard /dev/shm)

.PHONY: run test test-lowest lint bench docs

run: .venv/installed
	@$(BIN)/toughness

test: .venv/installed-dev
	@$(BIN)/python -m compileall -q bot grammar  # once, for the many processes that the tests start
	$(BIN)/pytest $(PARALLEL) $(ONLY)

test-lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest $(PARALLEL) $(ONLY)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python docs/tables.py

bench: .venv/installed-dev .venv-d20/installed
	@$(BIN)/python -m compileall -q bot grammar  # as an installed wheel is
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed

# Each "name>=version" of pyproject.toml, held to that version.
.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	grep -Eo '"[a-z.-]+>=[0-9.]+' pyproject.toml | grep -v hatchling | sed 's/"//; s/>=/==/' >.venv-lowest/lowest.txt
	.venv-lowest/bin/python -m pip install --quiet --disable-pip-version-check --constraint .venv-lowest/lowest.txt \
		--editable ".[postgres]" $$(grep -E '^(hypothesis|icepool|markdown-it-py|pytest|simcord)' constraints.txt)
	@touch $@

# The benchmarks' peer pins an old lark under the same import name, so it cannot share our environment.
.venv-d20/installed:
	$(PYTHON) -m venv .venv-d20
	.venv-d20/bin/python -m pip install --quiet --disable-pip-version-check d20==1.1.2
	@touch $@
