# make            build build/doppel
# make run        install what is missing, build, and deduplicate the sample
# make test       the same set-up, then every test (SUITE=name runs one file's tests)
# make sanitize   the tests again, under AddressSanitizer and UndefinedBehaviorSanitizer
# make samples    write the samples in datasets/ again (SAMPLES=folder puts them elsewhere)
# make options    write docs/reference/options.md again, from the option tables
# make pictures   take the pictures of docs/guide/ again, from the real page
# make bench      measure speed and accuracy (make bench-docs writes the results into docs/)
# make reproduce  rerun the experiments of Belinski's thesis, for docs/evidence/thesis.md
# make fuzz       run each fuzz target for a while (see tests/fuzz/fuzz.mk)
# make test-python  the Python package's tests (see python/python.mk)
# make test-cluster the tests on real Storm and Kafka daemons (see storm/storm.mk)
# make install    into PREFIX, /usr/local by default; also uninstall and deb (see packaging/install.mk)
# make wheel      a wheel for pip, with the program and a Redis in it (see packaging/wheel/wheel.mk)
# make lint       the formatter, the linters, the type checkers, the folder rules and the links (make format mends the layout)

VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O3 -g

LIBRARIES := libzmq hiredis yaml-0.1 libutf8proc libxxhash jansson libmurmurhash zlib libmicrohttpd yajl \
             icu-i18n rdkafka openssl
FOLDERS := common formats matching cpf redis kafka spout query bolts report runtime server datasets cli
SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -name '*.c'))
TEST_SOURCES := $(sort $(shell find tests -name '*.c' -not -path 'tests/fuzz/*'))
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
BENCH_SOURCES := $(wildcard bench/*.c)
HEADERS := $(sort $(shell find $(wildcard $(FOLDERS)) tests -name '*.h'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)
BENCH_OBJECTS := $(BENCH_SOURCES:%.c=$(BUILD)/%.o)
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
# Contraction stays off so that scores are the same on every architecture.
LANGUAGE := -std=c11 -ffp-contract=off -D_GNU_SOURCE -DDOPPEL_VERSION='"$(VERSION)"' -I.
LIBRARY_FLAGS = $(shell pkg-config --libs $(LIBRARIES)) -lm -lresolv
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Goals that install packages build in a second make, which sees the new libraries.
SUBMAKE := $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: all libraries run samples options pictures test test-programs sanitize sanitize-threads bench bench-docs bench-cpf reproduce lint includes links tidy format clean
.DELETE_ON_ERROR:

all: $(BUILD)/doppel

$(BUILD)/doppel: $(OBJECTS)
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS)

$(BUILD)/run-tests: $(TEST_OBJECTS) $(filter-out $(BUILD)/cli/main.o,$(OBJECTS))
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS) $(shell pkg-config --libs check)

$(BUILD)/bench-cpf: $(BUILD)/bench/cpf.o $(filter $(BUILD)/common/% $(BUILD)/formats/% $(BUILD)/cpf/%,$(OBJECTS))
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS) -lbloom

$(BUILD)/bench-plot: $(BUILD)/bench/plot.o $(filter $(BUILD)/common/% %/report/plot.o %/report/markup.o,$(OBJECTS))
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS)

$(BUILD)/reproduce: $(BUILD)/bench/reproduce.o $(filter $(BUILD)/common/%,$(OBJECTS)) \
                    $(addprefix $(BUILD)/report/,markup.o plot.o summary.o)
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS)

libraries:
	@pkg-config --exists --print-errors --short-errors $(LIBRARIES) || \
	    { echo "The build needs libraries that are missing; on Debian: scripts/install-packages build" >&2; exit 1; }

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The shipped topologies, the report's style and the server's page are part of the binary.
$(BUILD)/server/routes.o: $(wildcard server/page/*)
$(BUILD)/server/description.o: server/openapi.json
$(BUILD)/report/html/page.o: report/html/style.css
$(BUILD)/runtime/topology/shipped.o: $(wildcard topology.yaml topologies/*.yaml)
# These state the version.
$(patsubst %.c,$(BUILD)/%.o,$(shell grep -l DOPPEL_VERSION $(SOURCES) $(TEST_SOURCES))): Makefile
# Machines of one cluster compare a checksum of the sources: see common/base/build.h.
PROGRAM_FILES := $(SOURCES) $(filter-out tests/%,$(HEADERS)) $(sort $(wildcard matching/words/*))
$(BUILD)/common/base/build.o: $(PROGRAM_FILES)
$(BUILD)/common/base/build.o: LANGUAGE += -DDOPPEL_SOURCES='"$(firstword $(shell cat $(PROGRAM_FILES) | cksum))"'

run:
	@scripts/install-packages build
	@+$(SUBMAKE) all
	$(BUILD)/doppel run datasets/sample.csv --topology topology.yaml --out out

SAMPLES ?= datasets
DOPPEL ?= $(BUILD)/doppel
samples: all
	"$(DOPPEL)" generate --originals 1600 --duplicates 400 --with-cpf --out "$(SAMPLES)/sample.csv"
	"$(DOPPEL)" generate --profile brazil --originals 300 --duplicates 200 --changes-per-record 2 \
	    --out "$(SAMPLES)/vaccinations.csv"

options: all
	$(BUILD)/doppel --options >docs/reference/options.md

pictures:
	@scripts/install-packages build test browser pictures
	@+$(SUBMAKE) all
	python3 -B scripts/take_pictures.py $(BUILD)/doppel docs/guide

test-programs: $(BUILD)/doppel $(BUILD)/run-tests $(BUILD)/bench-plot

# Tests spend much of their time waiting, so one more runs at a time than there are cores.
TEST_JOBS ?= $(if $(SUITE),1,$(shell expr $$(nproc) + 1))
test:
	@scripts/install-packages build test browser database
	@+$(SUBMAKE) test-programs
	seq $(TEST_JOBS) | DOPPEL=$(BUILD)/doppel $(if $(SUITE),CK_RUN_SUITE=$(SUITE)) \
	    xargs -P 0 -I K $(BUILD)/run-tests K $(TEST_JOBS)

sanitize:
	@+$(SUBMAKE) test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g $(SANITIZERS)'

# ZeroMQ is not built for ThreadSanitizer, so these suites keep to the matcher's own threads.
sanitize-threads:
	@+for suite in thread_pool parallel; do \
	    TSAN_OPTIONS=halt_on_error=1 \
	    $(SUBMAKE) test SUITE=$$suite BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' || exit; done

# docs/evidence/benchmarks.md explains the variables.
RESULTS ?= $(BUILD)/bench.jsonl
flag = $(if $($2),--$1 $($2))
bench:
	@scripts/install-packages build bench
	@+$(SUBMAKE) all $(VENV)/ready
	@+$(if $(filter cluster,$(or $(PARTS),cluster)),$(SUBMAKE) cluster-programs)
	@python3 -B bench/run.py --doppel $(DOPPEL) --data $(BUILD)/bench-data --results $(RESULTS) \
	    --frame-python $(VENV)/bin/python \
	    $(call flag,parts,PARTS) $(call flag,sizes,SIZES) $(call flag,thresholds,THRESHOLDS) \
	    $(call flag,runs,RUNS) $(call flag,peers,PEERS) $(call flag,watch-seconds,WATCH_SECONDS) \
	    $(call flag,set-sim-join,SET_SIM_JOIN) $(call flag,variant,VARIANT) $(call flag,splink-python,SPLINK_PYTHON) \
	    $(call flag,labelled,LABELLED)

bench-docs: $(BUILD)/bench-plot
	python3 -B bench/publish.py $(RESULTS) docs/evidence/benchmarks.md $<
	python3 -B bench/publish.py $(RESULTS) docs/evidence/accuracy.md $<

CPFS ?= 200000000
bench-cpf:
	@scripts/install-packages build bench
	@+$(SUBMAKE) $(BUILD)/bench-cpf
	$(BUILD)/bench-cpf $(CPFS) $(BUILD)/bench.cpf

reproduce:
	@scripts/install-packages build
	@+$(SUBMAKE) all $(BUILD)/reproduce
	$(BUILD)/reproduce $(BUILD)/doppel $(BUILD)/thesis

lint:
	@scripts/install-packages build test bench lint
	@clang-format --dry-run --Werror $(SOURCES) $(TEST_SOURCES) $(FUZZ_SOURCES) $(BENCH_SOURCES) $(HEADERS)
	@flake8 --config bench/setup.cfg bench scripts
	@mypy --strict --config-file bench/setup.cfg --cache-dir $(BUILD)/mypy --no-error-summary bench/*.py scripts/*.py
	@NODE_PATH=/usr/share/nodejs eslint --format unix server/page
	@tsc --project server/page
	@shellcheck .ci/run scripts/install-packages packaging/make-deb packaging/try-install packaging/debian/p* \
	    packaging/wheel/try-wheel python/try-git-url
	@+$(SUBMAKE) lint-python lint-cluster includes links tidy

includes:
	@python3 -B scripts/check_includes.py $(SOURCES) $(filter-out tests/%,$(HEADERS))

links:
	@python3 -B scripts/check_links.py

tidy: $(OBJECTS:.o=.tidy) $(TEST_OBJECTS:.o=.tidy) $(FUZZ_OBJECTS:.o=.tidy) $(BENCH_OBJECTS:.o=.tidy)

# How many steps the static analyser follows in one function. Its own default, 225000, takes seven times as long.
ANALYSIS_STEPS ?= 30000
# The object stands for the source and every header that it includes.
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@echo "  TIDY $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSIS_STEPS) \
	    >$@ 2>&1 || { cat $@; exit 1; }

format:
	@clang-format -i $(SOURCES) $(TEST_SOURCES) $(FUZZ_SOURCES) $(BENCH_SOURCES) $(HEADERS)

clean:
	rm -rf $(BUILD)

include matching/words.mk python/python.mk storm/storm.mk packaging/install.mk packaging/wheel/wheel.mk tests/fuzz/fuzz.mk
-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d) $(FUZZ_OBJECTS:.o=.d) $(BENCH_OBJECTS:.o=.d)
