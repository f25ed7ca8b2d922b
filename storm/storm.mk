# make jar            the adapter for Apache Storm; with STORM_HOME it is compiled against that Storm, without Maven
# make cluster-demo   start a small Storm cluster, run the sample through it, and stop it
# make test-cluster   the tests on real Storm, Kafka and Debezium, in network namespaces (ONLY=words picks some)

FETCHED ?= build/cluster
MAVEN := mvn --batch-mode --quiet -Dstyle.color=never
ISOLATED = DOPPEL=$(DOPPEL) DOPPEL_FETCHED=$(FETCHED) PYTHONDONTWRITEBYTECODE=1 tests/cluster/isolate

JAR := $(BUILD)/doppel-storm.jar
JAVA_SOURCES := $(wildcard storm/*.java)

.PHONY: jar cluster-programs cluster-demo test-cluster lint-cluster

$(FETCHED)/%/ready: tests/cluster/%.pom.xml
	@scripts/install-packages java
	@rm -rf $(@D)
	$(MAVEN) --file $< org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
	    -DoutputDirectory=$(abspath $(@D))/lib
	@touch $@

jar: $(JAR)

# Some of Storm's jars name others that are not there, and hold annotation processors.
$(JAR): $(JAVA_SOURCES) $(if $(STORM_HOME),,$(FETCHED)/storm/ready)
	@scripts/install-packages java
	@rm -rf $(BUILD)/classes
	javac --release 17 -proc:none -Xlint:all,-path $(if $(WERROR),-Werror) -d $(BUILD)/classes \
	    -cp '$(or $(STORM_HOME),$(FETCHED)/storm)/lib/*' $(JAVA_SOURCES)
	jar --create --file $@ -C $(BUILD)/classes .

cluster-programs: $(FETCHED)/storm/ready $(JAR)
	@scripts/install-packages build java cluster
	@+$(SUBMAKE) all

cluster-demo: cluster-programs
	$(ISOLATED) python3 tests/cluster/demo.py datasets/sample.csv out

test-cluster: cluster-programs $(VENV)/ready $(FETCHED)/kafka/ready $(FETCHED)/connect/ready
	@scripts/install-packages database
	$(ISOLATED) $(VENV)/bin/pytest --quiet -p no:cacheprovider $(if $(ONLY),-k '$(ONLY)') tests/cluster

lint-cluster: $(VENV)/ready
	@scripts/install-packages lint java-lint
	@checkstyle -c storm/checkstyle.xml $(JAVA_SOURCES)
	@flake8 --config bench/setup.cfg tests/cluster
	@$(VENV)/bin/mypy --strict --cache-dir $(VENV)/mypy --no-error-summary tests/cluster
	@shellcheck tests/cluster/isolate
