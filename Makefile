PYTHON ?= python3
VENV := .venv
PEERS := .venv-peers
BIN := $(VENV)/bin
# OpenTimelineIO is compiled. Its build would take any Python on PATH, and optimising it takes long.
OTIO_BUILD := -DPYTHON_EXECUTABLE=$(abspath $(BIN))/python \
	-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=OFF

.PHONY: demo test lint wheel-check bench

demo: $(VENV)/installed
	$(BIN)/promovid render sample_assets/dress --preset sample_assets/brand.yaml --force

test: $(VENV)/installed
	$(BIN)/promovid setup
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check:
	PYTHON=$(PYTHON) scripts/check_wheel.sh

# Needs ffmpeg on PATH. Choose cases and media with BENCH, such as BENCH="promo --photos DIR".
bench: $(VENV)/installed $(PEERS)/installed
	$(BIN)/python -m benchmarks.speed --peer-python $(PEERS)/bin/python $(BENCH)

# Apart, because moviepy pins an older Pillow.
$(PEERS)/installed:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet moviepy librosa scenedetect-headless
	touch $@

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	CMAKE_ARGS="$(OTIO_BUILD)" $(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@
