# `make fuzz` runs libFuzzer on each tests/fuzz/fuzz_NAME.c, starting from tests/fuzz/seeds/NAME.
# What it learns stays in build/fuzz/corpus, and an input that fails is saved in build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))

FLAGS_fuzz := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz

ifeq ($(VARIANT),fuzz)

fuzz: $(addprefix fuzz-,$(FUZZ_NAMES))

fuzz-%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@echo 'fuzz $* for $(FUZZ_SECONDS) s'
	@OPENBLAS_NUM_THREADS=1 $< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=20 \
	    -dict=tests/fuzz/words.dict -artifact_prefix=$(BUILD)/$*- \
	    $(BUILD)/corpus/$* tests/fuzz/seeds/$* 2>$(BUILD)/$*.log || \
	    { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/fuzz_%: $(call objects,tests/fuzz/fuzz_%.c tests/fuzz/harness.c) $(LIBRARY)
	@$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

else

fuzz:
	@$(MAKE) VARIANT=fuzz CC=$(FUZZ_CC) fuzz

endif
