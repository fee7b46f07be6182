PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -c constraints.txt

.PHONY: install run test regress wheel bench reproduce resources docs pretrained pretrained-trial

install: .venv/.installed

run: .venv/.installed
	$(BIN)/absa run configs/quickstart.yaml

test: .venv/.for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist worksteal

regress: .venv/.for-tests
	$(BIN)/python -m scripts.regress $(ONLY)

wheel: .venv/.installed
	$(BIN)/python -m scripts.check_install

bench: .venv/.for-bench
	$(BIN)/python -m benchmarks $(ONLY)

reproduce: .venv/.for-tests
	$(BIN)/python -m scripts.reproduce $(ONLY)

resources: .venv/.installed
	$(BIN)/python -m scripts.resources spacy nltk

docs: .venv/.installed
	$(BIN)/python -m scripts.write_reference
	$(BIN)/python -m scripts.quoted_figures

pretrained: .venv/.for-tests
	$(BIN)/python -m scripts.pretrained.train results/pretrained
	$(BIN)/python -m scripts.pretrained.calibrate results/pretrained
	$(BIN)/python -m scripts.pretrained.score results/pretrained
	install -m 644 results/pretrained/* absa_cli/models/pretrained/

# A shorter fit that sees no hotel and no electronics, scored on those.
pretrained-trial: .venv/.for-tests
	$(BIN)/python -m scripts.pretrained.train results/pretrained-trial --without hotels electronics --epochs 3
	$(BIN)/python -m scripts.pretrained.calibrate results/pretrained-trial
	$(BIN)/python -m scripts.pretrained.score results/pretrained-trial m_absa_hotel m_absa_laptop m_absa_phone liu_products

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt uv
	$(INSTALL) -e .
	$(BIN)/python -m scripts.resources spacy || echo "Only models that tag English need it."
	touch $@

# torch goes through pip, which heeds a machine's choice of build. The oracle's own pins are stale.
.venv/.for-tests: .venv/.installed
	$(BIN)/python -m pip install --quiet -c constraints.txt torch
	$(INSTALL) -e ".[dev,transformers,llm,cluster]"
	$(INSTALL) --no-deps fuzzy-rough-learn
	$(BIN)/python -m scripts.resources spacy llm
	touch $@

.venv/.for-bench: .venv/.for-tests
	$(INSTALL) -e ".[bench]"
	touch $@
