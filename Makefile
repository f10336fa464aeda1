PYTHON ?= python3
CHART ?= wine
CHARTS := wine story kitchen sld
PACKAGES := engine flows machines diagrams hosts
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
LOWEST := VIRTUAL_ENV=build/lowest build/lowest/bin/uv --quiet pip

.PHONY: run encoder test test-lowest test-model test-temporal lint diagrams bench chaos constraints

# Chat in the terminal. For example: make run CHART=story ARGS="--model ollama_chat/llama3.2"
run: .venv/.run
	@$(BIN)/turnchart run $(CHART) $(ARGS)

# Fetch the sentence encoder that --meaning uses.
encoder: .venv/.dev
	$(BIN)/python -c 'from turnchart.engine.models import Encoder; Encoder()'

# The everyday suite. ARGS=--everything adds the slow tests, and makes a skip a failure.
test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile $(ARGS)

# A conversation with each assistant, through a real model on Ollama. The first run downloads 3.4 GB. Not part of CI.
test-model: .venv/.dev
	$(BIN)/pytest -q -s tests/models/end_to_end.py $(ARGS)

# The Temporal host, on a real development server and two workers. Not part of CI.
TEMPORAL ?= $(or $(shell command -v temporal),build/temporal/bin/temporal)
test-temporal: .venv/.dev $(TEMPORAL)
	TURNCHART_TEST_TEMPORAL=$(abspath $(TEMPORAL)) $(BIN)/pytest -q tests/temporal/end_to_end.py $(ARGS)

build/temporal/bin/temporal:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/temporal --override-channels --channel conda-forge temporalio-cli

# `make test` on the lowest versions that pyproject.toml allows. llm and ocr would raise some of them: try those apart.
test-lowest: EXTRAS ?= postgres,svg,web
test-lowest:
	$(PYTHON) -m venv --clear build/lowest
	build/lowest/bin/python -m pip install --quiet --disable-pip-version-check uv
	$(LOWEST) install --resolution lowest-direct --editable '.[$(EXTRAS)]'
	$(LOWEST) freeze --exclude-editable > build/lowest/versions.txt
	$(LOWEST) install --constraint build/lowest/versions.txt fastapi flask \
		httpx hypothesis jsonschema mypy opentelemetry-sdk pexpect pillow pytest pytest-xdist python-telegram-bot
	build/lowest/bin/pytest -q -n auto --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/typing/turnchart
	@for package in $(PACKAGES); do ln -sfn ../../../$$package build/typing/turnchart/$$package; done
	$(BIN)/mypy
	PYTHONPATH=.ci $(BIN)/lint-imports
	$(BIN)/python .ci/api.py

diagrams: .venv/.dev
	for chart in $(CHARTS); do $(BIN)/turnchart diagram $$chart --all diagrams/rendered || exit; done

# The peers get an environment of their own, so that nothing else can come to depend on them.
bench: build/bench/.ready
	build/bench/bin/python benchmarks/peers/compare.py
	build/bench/bin/python benchmarks/scale.py
	build/bench/bin/python benchmarks/values.py
	url=$$(.ci/postgres start 18632) && trap '.ci/postgres stop 18632' EXIT && build/bench/bin/python benchmarks/workers.py $$url

chaos: .venv/.dev
	$(BIN)/python benchmarks/chaos $(ARGS)

constraints: .venv/.dev
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "turnchart needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing turnchart into .venv; the first time takes a few minutes." >&2
	@$(BIN)/python $(INSTALL) --editable '.[llm,ocr]' >&2
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable '.[all,dev]'
	@touch $@ .venv/.run

build/bench/.ready: pyproject.toml benchmarks/peers/requirements.txt
	$(PYTHON) -m venv build/bench
	build/bench/bin/python -m pip install --quiet --requirement benchmarks/peers/requirements.txt --editable '.[postgres]'
	@touch $@
