PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PEERS := .venv/peers
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

.PHONY: run test test-slow bench install lock

run: $(INSTALLED)
	$(BIN)/claimline run
	$(BIN)/claimline check "The stadium renovation will create 4,000 local jobs." \
		--evidence "The stadium renovation is expected to create 4,000 jobs. Most of these jobs are temporary."

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(PYTEST)

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

# Needs CLAIMLINE_DATA, and llama-server on PATH. BENCH="--workspace DIR" times that champion, with its whole check.
# For a part of it: make bench BENCH="--cases reader --scale 0.1"
bench: $(INSTALLED) $(PEERS)/installed
	$(BIN)/python -m benchmarks --peers-python $(PEERS)/bin/python $(BENCH)

$(PEERS)/installed: benchmarks/peers/requirements.txt | $(INSTALLED)
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

install: $(INSTALLED)

# The dry run records the code's fingerprints, which plain `dvc repro` needs.
$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.lock
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	$(BIN)/claimline run --dry > /dev/null
	touch $@

# Needs uv. CUDA's libraries are left to torch, which pins them itself, and needs none in a CPU build.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate \
		--quiet --output-file requirements.lock
	grep -Ev '^(cuda-|nvidia-|triton=)' requirements.lock > requirements.lock.new
	mv requirements.lock.new requirements.lock
