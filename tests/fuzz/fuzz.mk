# make fuzz   runs each libFuzzer target in this folder for FUZZ_SECONDS; FUZZ=csv runs one.
# The corpora grow in build/fuzz/corpus, and an input that fails is saved in build/fuzz. Keep each finding
# as a case in the tests of the code at fault.

FUZZ ?= $(basename $(notdir $(FUZZ_SOURCES)))
FUZZ_SECONDS ?= 60
FUZZ_LIMIT ?= -max_total_time=$(FUZZ_SECONDS)
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SEEDS_topology := topologies
FUZZ_SEEDS_cpf_file := tests/cpf
FUZZ_SEEDS_message := tests/fuzz/messages

.PHONY: fuzz

fuzz:
	@scripts/install-packages build fuzz
	@+$(SUBMAKE) $(FUZZ:%=$(FUZZ_BUILD)/fuzz-%) BUILD=$(FUZZ_BUILD) CC=clang \
	    CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@$(foreach target,$(FUZZ),$(call fuzz_one,$(target)) &&) true

fuzz_one = mkdir -p $(FUZZ_BUILD)/corpus/$1 && printf '  FUZZ $1: ' && \
    { $(FUZZ_BUILD)/fuzz-$1 $(FUZZ_LIMIT) -max_len=4096 -len_control=10 -timeout=20 -close_fd_mask=2 \
          -dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ_BUILD)/$1- $(FUZZ_BUILD)/corpus/$1 \
          $(FUZZ_SEEDS_$1) 2>$(FUZZ_BUILD)/$1.log && tail -n 1 $(FUZZ_BUILD)/$1.log || \
      { tail -n 60 $(FUZZ_BUILD)/$1.log; false; }; }

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(filter-out $(BUILD)/cli/%,$(OBJECTS))
	@echo "  LINK $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARY_FLAGS)

.SECONDARY: $(FUZZ_OBJECTS)
