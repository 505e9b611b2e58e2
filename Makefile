PYTHON ?= python3
BIN := .venv/bin
RUN ?= runs/quickstart-$(shell date +%Y%m%d-%H%M%S)
SEED ?= 0

.PHONY: quickstart install test lint types

quickstart: install
	$(BIN)/florentine train medici --players 4 --minutes 3 --seed $(SEED) --out $(RUN)

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[train,render,tune,dev]"
	touch $@

test: install
	$(BIN)/python -m pytest --numprocesses 2 -q

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy finds the four folders as one package through a link named florentine.
types:
	links=$$(mktemp -d) && ln -s "$(CURDIR)" "$$links/florentine" && \
	MYPYPATH="$$links" $(BIN)/mypy -p florentine.envs -p florentine.baselines -p florentine.training -p florentine.scripts; \
	status=$$?; rm -r "$$links"; exit $$status
