# make test-cluster   the tests on real Storm and Kafka daemons, in network namespaces (ONLY=words picks some)

FETCHED ?= build/cluster
MAVEN := mvn --batch-mode --quiet -Dstyle.color=never
ISOLATED = DOPPEL=$(DOPPEL) DOPPEL_FETCHED=$(FETCHED) PYTHONDONTWRITEBYTECODE=1 tests/cluster/isolate

.PHONY: test-cluster lint-cluster

$(FETCHED)/%/ready: tests/cluster/%.pom.xml
	@scripts/install-packages java
	@rm -rf $(@D)
	$(MAVEN) --file $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
	    -DoutputDirectory=$(abspath $(@D))/lib
	@touch $@

test-cluster: $(VENV)/ready $(FETCHED)/storm/ready $(FETCHED)/kafka/ready
	@scripts/install-packages build java cluster
	@+$(SUBMAKE) all
	$(ISOLATED) $(VENV)/bin/pytest --quiet -p no:cacheprovider $(if $(ONLY),-k '$(ONLY)') tests/cluster

lint-cluster: $(VENV)/ready
	@scripts/install-packages lint
	@flake8 --config bench/setup.cfg tests/cluster
	@$(VENV)/bin/mypy --strict --cache-dir $(VENV)/mypy --no-error-summary tests/cluster
	@shellcheck tests/cluster/isolate
