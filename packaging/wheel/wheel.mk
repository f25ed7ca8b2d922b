# make wheel     one wheel in build/dist, with the Python package, the program, its libraries and a Redis server
# make try-pip   install that wheel on a bare system, and the package alone from a git URL, and run both

REDIS_SERVER ?= /usr/bin/redis-server
WHEEL_TOOLS := build/wheel-tools

.PHONY: wheel try-pip

$(WHEEL_TOOLS)/ready: packaging/wheel/requirements.txt
	@scripts/install-packages python
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --no-compile --requirement $<
	@touch $@

wheel: $(WHEEL_TOOLS)/ready
	@scripts/install-packages build wheel
	@+$(SUBMAKE) all
	@$(WHEEL_TOOLS)/bin/python packaging/wheel/build.py $(BUILD)/doppel $(REDIS_SERVER) $(BUILD)/dist

try-pip: wheel $(VENV)/ready
	packaging/wheel/try-wheel $(BUILD)/dist/doppel-*.whl $(VENV)
	python/try-git-url $(DOPPEL) $(VENV)
