PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
EXPLORER_TOOLS := tools/explorer/node_modules
LOWEST ?= $(VENV)/lowest
LOWEST_TESTS := tests/api tests/cli tests/matches/hosting tests/rosters tests/rulebook tests/wire \
	tests/authoring/test_house_rules.py tests/test_packaging.py --ignore tests/api/matches/test_outages.py \
	--ignore tests/api/matches/test_whole_games.py --ignore tests/api/matches/test_servers.py
UV := $(BIN)/python -m uv --quiet
CLIENT_GENERATOR := $(BIN)/openapi-python-client

.PHONY: serve test test-lowest test-clients lint lint-explorer generate release screenshots bench fuzz

serve: $(VENV)/.run
	$(BIN)/umpire serve $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

# The tests that lean on a library, with the lowest version of each that pyproject.toml allows.
# Old versions use what their own dependencies have since deprecated.
test-lowest: $(LOWEST)/.test
	$(LOWEST)/bin/pytest -W ignore::DeprecationWarning $(LOWEST_TESTS) $(ARGS)

# The tests that need Chromium, Node.js, schemathesis or the client generator.
test-clients: $(VENV)/.dev $(EXPLORER_TOOLS) $(CLIENT_GENERATOR)
	$(BIN)/pytest -m 'browser or node or conformance' $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-explorer: $(EXPLORER_TOOLS)
	npm --prefix tools/explorer run lint

generate: $(VENV)/.run
	$(BIN)/python -m tools.generate

release: $(VENV)/.test
	$(BIN)/python -m tools.release
	$(BIN)/python -m tools.release_matches

screenshots: $(VENV)/.dev
	$(BIN)/python -m tests.explorer.screenshots

bench: $(VENV)/.test
	$(BIN)/python -m bench $(ARGS)

fuzz: $(VENV)/.fuzz
	$(BIN)/python -m tools.fuzz $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	$(BIN)/python -m compileall -q service
	touch $@

$(VENV)/.test $(VENV)/.dev $(VENV)/.fuzz: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	$(BIN)/python -m compileall -q service
	touch $@ $(VENV)/.run $(VENV)/.test

# Whatever the lowest versions leave free stays as constraints.txt has it, since uv prefers what its output file holds.
$(LOWEST)/.test: $(VENV)/.dev
	$(UV) venv --clear --seed --python $(BIN)/python $(LOWEST)
	$(UV) pip compile pyproject.toml --extra mcp --extra postgresql --resolution lowest-direct --no-deps -o $(LOWEST)/lowest.txt
	cp constraints.txt $(LOWEST)/all.txt
	$(UV) pip compile pyproject.toml --extra test --extra postgresql --constraint $(LOWEST)/lowest.txt -o $(LOWEST)/all.txt
	$(UV) pip install --python $(LOWEST) --compile-bytecode --requirement $(LOWEST)/all.txt --editable .
	touch $@

$(EXPLORER_TOOLS): tools/explorer/package.json
	cd tools/explorer && npm install
	touch $@

# It needs an older httpx and Typer than Umpire is tested with, so it has an environment of its own.
$(CLIENT_GENERATOR): | $(BIN)/python
	$(PYTHON) -m venv $(VENV)/generator
	$(VENV)/generator/bin/python -m pip install --quiet openapi-python-client==0.29.1
	ln -sf ../generator/bin/openapi-python-client $@
