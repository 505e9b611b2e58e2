PYTHON ?= python3
BIN := .venv/bin
LINKS := .venv/links
RUN ?= runs/quickstart-$(shell date +%Y%m%d-%H%M%S)
SEED ?= 0
EXTRAS := train,render,tournament,tune,web,open-spiel,dev

.PHONY: quickstart install test lint types docs pictures bench

quickstart: install
	$(BIN)/florentine train medici --players 4 --minutes 3 --seed $(SEED) --out $(RUN)

install: .venv/.installed

# Editors and mypy cannot follow an editable install's import hook, so links show them the four folders as one package.
.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	mkdir -p $(LINKS)/florentine
	for folder in envs baselines training scripts; do ln -sfn "$(CURDIR)/$$folder" $(LINKS)/florentine/$$folder; done
	echo "$(CURDIR)/$(LINKS)" > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/florentine-links.pth"
	touch $@

test: install
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal -q -rsfE

# Every page is read afresh, since the reference comes from the code.
docs: .venv/.docs
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning docs build/docs

.venv/.docs: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[docs]"
	touch $@

pictures: install
	$(BIN)/python docs/pictures/draw.py

# BENCH="--measures cold" passes other arguments.
bench: .venv/.bench
	$(BIN)/florentine bench --seed $(SEED) $(BENCH)

.venv/.bench: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	touch $@

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types:
	MYPYPATH=$(LINKS) $(BIN)/mypy -p florentine.envs -p florentine.baselines -p florentine.training -p florentine.scripts

.PHONY: pipelines test-lowest

# These venvs are installed without bytecode, and Ray gives up on a node that is slow to import.
pipelines test-lowest: export PYTHONDONTWRITEBYTECODE =

# Runs every recipe in examples/ briefly on every game, and RLlib's on a local Ray cluster.
# Ray and MLflow get a network with only loopback. Where there is no unshare, pass LOOPBACK_ONLY= .
# TRL's recipe downloads a model of 270 MB.
LOOPBACK_ONLY ?= unshare -rn sh -c 'ip link set lo up && exec "$$@"' sh
pipelines: install .venv-pipelines/.installed .venv-agilerl/.installed .venv-trl/.installed .venv-d3rlpy/.d3rlpy .venv-sweeps/.installed
	$(BIN)/python -m pytest -q tests/training/pipelines/test_sb3.py tests/training/pipelines/test_plain_torch.py
	$(LOOPBACK_ONLY) .venv-pipelines/bin/python -m pytest -q $(foreach name,rllib ray_cluster ray_head torchrl tianshou,tests/training/pipelines/test_$(name).py)
	.venv-agilerl/bin/python -m pytest -q tests/training/pipelines/test_agilerl.py
	.venv-trl/bin/python -m pytest -q tests/training/pipelines/test_trl.py
	.venv-d3rlpy/bin/python -m pytest -q tests/training/pipelines/test_d3rlpy.py
	$(LOOPBACK_ONLY) .venv-sweeps/bin/python -m pytest -q tests/training/pipelines/test_sweeps.py

# These libraries choose their own Gymnasium, PettingZoo and pandas. The other pins hold.
.venv-%/.installed: examples/requirements/%.txt constraints.txt
	test -x $(@D)/bin/python || $(PYTHON) -m venv $(@D)
	grep -v -e ^gymnasium -e ^pettingzoo -e ^pandas constraints.txt > $(@D)/constraints.txt
	$(@D)/bin/python -m pip install --quiet --no-compile -c $(@D)/constraints.txt -r $< --editable . pytest
	touch $@

# Its requirements file says why it comes without its own dependencies.
.venv-d3rlpy/.d3rlpy: .venv-d3rlpy/.installed
	$(@D)/bin/python -m pip install --quiet --no-compile --no-deps d3rlpy==2.8.1
	touch $@

# The suite at the lowest versions that pyproject.toml admits. HOLD="torch==2.13.0" keeps a package at another.
# This Numba gets a cache of its own, because two releases would overwrite each other's.
TESTS ?= tests
test-lowest:
	test -x .venv-lowest/bin/python || $(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/python tests/lowest_versions.py $(HOLD) > .venv-lowest/constraints.txt
	.venv-lowest/bin/python -m pip install --quiet --no-compile -c .venv-lowest/constraints.txt --editable ".[$(EXTRAS)]"
	NUMBA_CACHE_DIR="$(CURDIR)/.venv-lowest/numba" .venv-lowest/bin/python -m pytest -q $(TESTS)

.PHONY: test-wheel

# Builds a wheel, and plays every game from it alone: -S leaves out the editable install.
test-wheel: install
	folder=$$(mktemp -d) && rm -rf build && \
	$(BIN)/python -m pip install --quiet --no-deps --target "$$folder" . && \
	libraries=$$($(BIN)/python -c "import site; print(site.getsitepackages()[0])") && \
	NUMBA_DISABLE_JIT=1 PYTHONPATH="$$folder:$$libraries" $(BIN)/python -S tests/installed.py "$$folder"; \
	status=$$?; rm -rf "$$folder" build; exit $$status

.PHONY: test-windows test-arm

# Both run on x86 Linux. They need micromamba, and install Debian's wine or qemu if it is missing, which needs root.
APT := apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends
CONDA := micromamba create --quiet --yes --override-channels --channel conda-forge --prefix
# Unlike pip, uv chooses the dependencies of the platform that it installs for.
UV_INSTALL := .venv-uv/bin/uv pip install --quiet --python $(PYTHON) --python-version 3.11 -c constraints.txt
WINDOWS := tests/platforms/windows

# Every game and packaged bot must play as it does on x86 Linux.
SAME_PLAY := tests/envs/test_conformance.py::test_the_golden_playthrough tests/baselines/test_pinned_moves.py \
	tests/release/test_release.py::test_a_released_batch_shows_the_same_bits \
	tests/release/test_release.py::test_a_released_bot_plays_its_released_moves
# The whole suite is too slow under wine. These tests use files, processes and ports.
WINDOWS_TESTS ?= $(SAME_PLAY) tests/platforms $(wildcard tests/scripts/browser/test_server_*.py) \
	$(foreach name,files outputs record_files cache,tests/envs/test_$(name).py) \
	$(foreach name,command_line replay results,tests/scripts/test_$(name).py) \
	$(foreach name,long_measurements weights onnx_bots,tests/baselines/test_$(name).py) tests/training/pipelines/test_record.py
ARM_TESTS ?= $(SAME_PLAY) -k "playthrough or same_bits or pretrained"

test-windows: .venv-windows/.installed
	$(WINDOWS) python -m pytest -v -rsfE -o faulthandler_timeout=1200 -o faulthandler_exit_on_timeout=true $(WINDOWS_TESTS)

test-arm: .venv-arm/.installed
	tests/platforms/arm -m pytest -v -rsfE $(ARM_TESTS)

.venv-uv/bin/uv:
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/python -m pip install --quiet uv

.venv-windows/venv/pyvenv.cfg:
	command -v wine > /dev/null && command -v ip > /dev/null || { $(APT) wine wine64 iproute2; }
	$(CONDA) "$(CURDIR)/.venv-windows/python" --platform win-64 python=3.11
	rm -r .venv-windows/python/lib  # pip, put where Linux has it; to Windows this folder and Lib are one
	$(WINDOWS) wineboot --init
	$(WINDOWS) winecfg -v win10
	$(WINDOWS) python -m venv --without-pip .venv-windows/venv

.venv-windows/.installed: pyproject.toml constraints.txt | .venv-windows/venv/pyvenv.cfg .venv-uv/bin/uv
	$(UV_INSTALL) --python-platform windows --target .venv-windows/venv/Lib/site-packages \
		-r pyproject.toml --extra $(EXTRAS) pip setuptools
	$(WINDOWS) python -m pip install -qq --no-index --no-deps --no-build-isolation --editable .
	touch $@

.venv-arm/python/bin/python3:
	command -v qemu-aarch64 > /dev/null && test -d /usr/aarch64-linux-gnu/lib || { $(APT) qemu-user libc6-arm64-cross; }
	$(CONDA) "$(CURDIR)/.venv-arm/python" --platform linux-aarch64 python=3.11

.venv-arm/.installed: pyproject.toml constraints.txt | .venv-arm/python/bin/python3 .venv-uv/bin/uv
	$(UV_INSTALL) --python-platform aarch64-manylinux_2_28 --target .venv-arm/python/lib/python3.11/site-packages \
		--editable . pytest
	touch $@
