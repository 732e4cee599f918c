PYTHON ?= python3
PREFIX ?= $(HOME)/.local
OWN = $(PREFIX)/lib/phoenix-sessions
# More than the cores, since many tests wait for a daemon.
WORKERS ?= 6
BIN = .venv/bin
NEEDS_PYTHON = $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Phoenix needs Python 3.11 or later: pass PYTHON=path")'

.PHONY: install uninstall test test-openclaw stress bench docs

# ARGS go to `phoenix install`, as in: make install ARGS=--no-download
install:
	@$(NEEDS_PYTHON)
	@"$(OWN)/bin/python" -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear "$(OWN)"
	@echo "Installing Phoenix into $(OWN). This takes about a minute."
	@"$(OWN)/bin/python" -m pip install --quiet ".[semantic]" || \
		{ echo "Trying again without recall by meaning."; "$(OWN)/bin/python" -m pip install --quiet .; }
	@mkdir -p "$(PREFIX)/bin"
	@ln -sf "$(OWN)/bin/phoenix-sessions" "$(PREFIX)/bin/"
	@if [ -e "$(PREFIX)/bin/phoenix" ] && ! [ "$(PREFIX)/bin/phoenix" -ef "$(OWN)/bin/phoenix" ]; \
		then echo "Another program is called phoenix. Use phoenix-sessions for this one."; \
		else ln -sf "$(OWN)/bin/phoenix" "$(PREFIX)/bin/"; fi
	@"$(OWN)/bin/phoenix" install $(ARGS)
	@"$(OWN)/bin/phoenix" doctor

uninstall:
	@"$(OWN)/bin/python" -c "" 2>/dev/null || \
		{ echo "There is no working Phoenix in $(OWN). If its hooks remain, run make install first."; exit 1; }
	@"$(OWN)/bin/phoenix" uninstall $$("$(OWN)/bin/phoenix" uninstall --help | grep -q -e --host && echo --host all) $(ARGS)
	@for name in phoenix phoenix-sessions; do \
		if [ "$(PREFIX)/bin/$$name" -ef "$(OWN)/bin/$$name" ]; then rm "$(PREFIX)/bin/$$name"; fi; done
	@rm -r "$(OWN)"

.venv/ready: pyproject.toml
	@$(NEEDS_PYTHON)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test,semantic]" || $(BIN)/python -m pip install --quiet --editable ".[test]"
	@touch $@

test: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal

# The real OpenClaw gateway: about 850 MB in build/, with Node from conda-forge. RECORD=1 renews what `test` replays.
CLAW = $(CURDIR)/build/openclaw
CLAW_VERSION = $(shell sed -n 's/^tested_with: //p' config/hosts/openclaw.yaml)
# Loopback only, where the system allows it.
OFFLINE = $(shell unshare -rn ip link set lo up 2>/dev/null && echo "unshare -rn sh -c 'ip link set lo up && exec \"\$$@\"' -")

build/openclaw/ready: config/hosts/openclaw.yaml
	@test -x "$(CLAW)/node/bin/node" || micromamba create -q -y -p "$(CLAW)/node" -c conda-forge nodejs=24.16 || \
		{ echo "Install micromamba, or link a folder with Node 24.16 or a later 24 to $(CLAW)/node."; exit 1; }
	PATH="$(CLAW)/node/bin:$$PATH" npm install --silent --prefix "$(CLAW)" --ignore-scripts openclaw@$(CLAW_VERSION)
	@touch "$@"

test-openclaw: .venv/ready build/openclaw/ready
	OPENCLAW_TEST_NODE="$(CLAW)/node/bin/node" OPENCLAW_TEST_ENTRY="$(CLAW)/node_modules/openclaw/openclaw.mjs" \
		$(OFFLINE) $(BIN)/python -m pytest -q tests/hosts/openclaw/gateway

stress: .venv/ready
	STRESS=1 $(BIN)/pytest -q -n auto tests/faults

bench: .venv/ready
	$(BIN)/python -m tests.bench.speed

# Rewrites the generated files, which a test holds to the code.
docs: .venv/ready
	$(BIN)/python -m tests.generated
