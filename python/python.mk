# make test-python   the Python package's tests, in a virtual environment of their own
# make lint-python   its linter and type checker

VENV ?= build/venv

.PHONY: test-python lint-python

$(VENV)/ready: python/requirements.txt
	@scripts/install-packages python
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --no-compile --requirement $<
	@touch $@

test-python: $(VENV)/ready
	@scripts/install-packages build
	@+$(SUBMAKE) all
	DOPPEL=$(DOPPEL) PYTHONPYCACHEPREFIX=$(abspath $(VENV))/bytecode $(VENV)/bin/pytest --quiet python

lint-python: $(VENV)/ready
	@scripts/install-packages lint
	@flake8 --config bench/setup.cfg python packaging/wheel
	@$(VENV)/bin/mypy --strict --config-file python/pyproject.toml --cache-dir $(VENV)/mypy --no-error-summary \
	    python/doppel python/tests python/bench.py packaging/wheel
