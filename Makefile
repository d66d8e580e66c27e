PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ARGS ?=
BASELINE ?=
QUICK ?=
MANUAL ?= compare

.DEFAULT_GOAL := help
.PHONY: help setup run test lint format test-install test-lowest test-cluster test-gpu bench study clean
.PHONY: reproduce reproduce-uwscnn reproduce-spectral reproduce-ogpg reproduce-cnpm

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-19s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: $(VENV)/.installed ## Make .venv and install skewlab in it

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "skewlab needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@

run: setup ## Run the main job; ARGS='dataset=shoppers model=xgboost' changes it
	$(BIN)/python run.py $(ARGS)

test: setup ## Run the tests; those on the public data need SKEWLAB_DATA
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

lint: setup ## Check the style of all code and the types of the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: setup ## Format the code
	$(BIN)/ruff check --fix --quiet .
	$(BIN)/ruff format .

test-install: setup ## Run skewlab outside the checkout, from a wheel and from a git URL
	scripts/check_install.sh $(BIN)/python

test-lowest: setup ## Run part of the tests with the lowest versions that pyproject.toml allows
	scripts/check_lowest.sh $(BIN)/python $(ARGS)

test-cluster: setup ## Run a sweep on a one-node Slurm; needs root and Debian's Slurm packages
	scripts/with_slurm.sh $(BIN)/python -m pytest --quiet -m cluster

test-gpu: setup ## Run the tests that need a CUDA device
	$(BIN)/python -m pytest --quiet -m gpu

bench: setup ## Time skewlab beside stock libraries; QUICK=1 takes five minutes, ARGS=--help lists the jobs
	$(BIN)/python scripts/bench.py $(if $(BASELINE),--baseline '$(BASELINE)') $(if $(QUICK),--quick) $(ARGS)

reproduce: ## Run the four papers' studies, resuming if stopped; QUICK=1 is a small form
	@$(MAKE) --no-print-directory --jobs=1 reproduce-ogpg reproduce-spectral reproduce-cnpm reproduce-uwscnn

reproduce-uwscnn: setup ## Struct_Class_Net and UWS alone
	$(call paper,uwscnn,dataset=diabetes seed=0 model.epochs=2)

reproduce-spectral: setup ## Spectral undersampling and its autoencoder alone
	$(call paper,spectral_ae,dataset=yeast5 seed=0 split.folds=2)

reproduce-ogpg: setup ## OGPG alone
	$(call paper,ogpg,split.repeats=2 resampler.iterations=50 page=false)

reproduce-cnpm: setup ## The CNNs on rows and on t-SNE images alone
	$(call paper,cnpm,dataset=wdbc seed=0 split.repeats=2 model.epochs=2)

# A paper's experiment, that of its open choices, and its tables. The second argument makes the quick form.
PAPERS := outputs/papers$(if $(QUICK),-quick)
define paper
	$(BIN)/python run.py experiment=$1 out=$(PAPERS)/$1 $(if $(QUICK),$2) $(ARGS)
	$(BIN)/python run.py experiment=$1_choices out=$(PAPERS)/$1_choices $(if $(QUICK),$2) $(ARGS)
	$(BIN)/python scripts/reproduce.py $(PAPERS) $1 $(if $(QUICK),--quick,--manual $(MANUAL))
endef

study: setup ## Run a study of scripts/studies/ and print its table: NAME=ablation
	$(BIN)/python run.py --config-dir scripts/studies experiment=$(NAME) out=outputs/$(NAME)
	$(BIN)/python scripts/studies/tabulate.py $(NAME) outputs/$(NAME)

clean: ## Remove .venv and the tools' caches; results stay
	rm -rf $(VENV) dist .mypy_cache .pytest_cache .ruff_cache .hypothesis
