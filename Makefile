PYTHON ?= python3
BIN := .venv/bin
DEMO := $(BIN)/kg --store build/demo-store

# Tests write thousands of small stores, and on a disk spend half their time waiting for it. So they write to memory,
# where the machine has a gigabyte of it to lend. `make test SCRATCH=DIR` names another place.
SCRATCH ?= $(shell df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 && $$4 > 1000000 { print $$6 }')
PYTEST = $(if $(SCRATCH),PYTEST_DEBUG_TEMPROOT=$(SCRATCH)) $(BIN)/pytest -q -rfEs -n logical --maxprocesses 4 --dist worksteal
# Tests that start kg anew would compile it each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-all lint bench test-kills benchmark-pages benchmark-similarity

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[all,dev]'
	touch $@

demo: install
	rm -rf build/demo-store
	$(DEMO) ingest examples
	$(DEMO) best PondQA
	$(DEMO) table --method Heron-3B --method Egret-7B --method Stork-7B --benchmark PondQA --benchmark ReedQA
	$(DEMO) lineage Egret
	$(DEMO) leaderboard ImageNet
	$(DEMO) compare ResNet-50 ResNet-101
	$(DEMO) compare Llama-3-8B Llama-1-7B
	$(DEMO) lineage Llama-2-Chat-7B
	$(DEMO) effects crops
	$(DEMO) validate

test: install
	$(PYTEST) -m 'not external'

test-all: install
	$(PYTEST)

test-kills: install
	$(BIN)/pytest -q -s tests/store/random_kills.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# docs/reference/performance.md has the method. RESULTS sets the size, PARTS picks some of the figures, and
# the small writes go to a copy of STORE if it is given.
bench: install
	$(BIN)/python benchmarks/scale/run.py --results $(or $(RESULTS),300000) $(if $(PARTS),--parts $(PARTS)) \
		$(if $(STORE),--store $(STORE))

benchmark-pages: install
	$(BIN)/python benchmarks/pages.py $(or $(STORE),.kg)

# PAPERS is a folder of the ACL Anthology's XML files. Without it, only time and memory are measured.
benchmark-similarity: install
	$(if $(PAPERS),OMP_NUM_THREADS=1 $(BIN)/python benchmarks/similarity.py quality $(PAPERS))
	OMP_NUM_THREADS=1 $(BIN)/python benchmarks/similarity.py scale

# A real model server, on loopback. It needs micromamba and about 1 GB under build/.
MODEL := build/model

.PHONY: test-model
test-model: install $(MODEL)/llama/bin/llama-server $(MODEL)/smollm2.gguf
	$(BIN)/pytest -q -s tests/extract/llm/real_server.py

$(MODEL)/llama/bin/llama-server:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(MODEL)/llama --channel conda-forge 'llama.cpp=*=cpu*'

$(MODEL)/smollm2.gguf: tests/extract/llm/make_gguf.py
	$(PYTHON) -m venv $(MODEL)/venv
	$(MODEL)/venv/bin/pip install --quiet gguf huggingface_hub ml_dtypes safetensors
	$(MODEL)/venv/bin/python $< $@
