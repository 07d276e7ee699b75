PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/product
	rm -rf demo
	$(BIN)/python -m fixtures.demo demo
	cd demo && ../$(BIN)/miner fetch --project SIM --repo repo.git --jira https://jira.example.invalid --replay responses
	cd demo && ../$(BIN)/labeling diff
	cd demo && ../$(BIN)/labeling trace > inducing.csv && head -n 4 inducing.csv
	cd demo && ../$(BIN)/experiments predict --top 5 --html risk.html
	cd demo && ../$(BIN)/experiments run

test: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[fast]'
	touch $@

.venv/tools: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[fast,cluster,cleanlab,dev]'
	touch $@
