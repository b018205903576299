# Each target installs what it needs. ARGS goes to its command: make test ARGS="-k sqlite".

BIN := .venv/bin
# Programs that scripts/install-tools fetched, and sbin for nginx.
export PATH := $(CURDIR)/.tools/bin:$(PATH):/usr/sbin
# The tests start Python hundreds of times, and without bytecode each start compiles all it imports.
unexport PYTHONDONTWRITEBYTECODE
# More than there are cores, because tests also wait for timers.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 2)
# A worker takes whole files, in the order that tests/conftest.py gives them.
PYTEST = $(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 8 --dist loadfile --no-loadscope-reorder

.PHONY: help web web-dev watch run run-redis share quick test check format protocol chaos bench wheel-check lock

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: web ## start the server
	$(BIN)/skippy serve $(ARGS)

run-redis: web ## start the server, on a durable Redis of its own
	@scripts/install-tools redis
	exec $(BIN)/python scripts/serve_on_redis.py $(ARGS)

share: web ## start the server, with a tunnel for friends anywhere
	$(BIN)/skippy serve --share $(ARGS)

web: .venv/.run ## bundle the web client, if its source has changed
	@$(BIN)/python scripts/build_web.py

watch: .venv/.run ## bundle the web client after each change; run it beside `make run`
	$(BIN)/python scripts/build_web.py --watch

quick: .venv/.dev web ## run most of the tests that need no browser or deployment
	@scripts/install-tools redis
	$(PYTEST) --quick -rfE $(ARGS)

test: .venv/.dev ## run all the tests
	@scripts/install-tools redis chromium firefox webkit xvfb xauth nginx caddy openssl node promtool seaweedfs
	@$(BIN)/python scripts/build_web.py --dev
	$(PYTEST) $(ARGS)

check: web-dev ## check style, types, imports and generated files
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.generate --check
	npm run check

format: web-dev ## fix the style
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npm run format

protocol: .venv/.run ## generate docs/reference, the protocol's schema and the web client's types
	$(BIN)/python -m scripts.generate

chaos: .venv/.dev ## race while servers and Redis are killed, then audit the logs
	@scripts/install-tools redis
	$(BIN)/python -m tests.chaos $(ARGS)

bench: .venv/.dev benchmarks/peers/node_modules/.package-lock.json ## run the benchmarks
	@scripts/install-tools redis chromium
	$(BIN)/python -m benchmarks $(ARGS)

wheel-check: .venv/.run ## install the wheel outside the checkout and race on it
	scripts/check-wheel

lock: ## pin versions anew, with uv; ARGS=--upgrade takes the newest
	uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" \
		pyproject.toml --group dev --output-file requirements.lock $(ARGS)

.venv/.run: pyproject.toml requirements.lock
	@scripts/install-python .venv --constraint requirements.lock --editable .
	@touch $@

.venv/.dev: pyproject.toml requirements.lock
	@scripts/install-python .venv --requirement requirements.lock --editable .
	@touch $@ .venv/.run

web-dev: .venv/.dev
	@scripts/install-tools node
	@$(BIN)/python scripts/build_web.py --dev

benchmarks/peers/node_modules/.package-lock.json: benchmarks/peers/package-lock.json
	@scripts/install-tools node
	cd benchmarks/peers && npm ci --no-audit --no-fund
