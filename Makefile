PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ARGS ?=
BASELINE ?=

.DEFAULT_GOAL := help
.PHONY: help setup run test lint format test-install test-cluster test-gpu bench study clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: $(VENV)/.installed ## Make .venv and install skewlab in it

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else "skewlab needs Python 3.11 to 3.13. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

run: setup ## Run the main job; ARGS='dataset=shoppers model=xgboost' changes it
	$(BIN)/python run.py $(ARGS)

test: setup ## Run the tests; those on the public data need SKEWLAB_DATA
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 8 $(ARGS)

lint: setup ## Check the style of all code and the types of the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: setup ## Format the code
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .

test-install: setup ## Run skewlab outside the checkout, from a wheel and from a git URL
	scripts/check_install.sh $(BIN)/python

test-cluster: setup ## Run a sweep on a one-node Slurm; needs root and Debian's Slurm packages
	scripts/with_slurm.sh $(BIN)/python -m pytest --quiet -m cluster

test-gpu: setup ## Run the tests that need a CUDA device
	$(BIN)/python -m pytest --quiet -m gpu

bench: setup ## Time skewlab beside a script: BASELINE=path/to/plain.py; ARGS='ogpg sweep' picks jobs
	$(BIN)/python scripts/bench.py $(if $(BASELINE),--baseline '$(BASELINE)') $(ARGS)

study: setup ## Run a study of scripts/studies/ and print its table: NAME=ablation
	$(BIN)/python run.py --config-dir scripts/studies experiment=$(NAME) out=outputs/$(NAME)
	$(BIN)/python scripts/studies/tabulate.py $(NAME) outputs/$(NAME)

clean: ## Remove .venv and the tools' caches; results stay
	rm -rf $(VENV) dist .mypy_cache .pytest_cache .ruff_cache .hypothesis
