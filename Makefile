# `make` builds into build/. `make help` lists the rest.
#
# VARIANT picks the flags, and gives the build a folder of its own under build/:
#   debug     checks every invariant of the junction tree after every edit
#   sanitize  debug, under AddressSanitizer and UndefinedBehaviorSanitizer
#   threads   ThreadSanitizer
#   strict    warnings are errors
#
# The command is built with Open MPI where that is installed. MPI=no leaves it out.
# BLAS holds the linker's flags for another BLAS and LAPACK, such as BLAS='-llapack -lblas'.

VARIANT ?=
BLAS ?= openblas
BUILD := build$(if $(VARIANT),/$(VARIANT))
MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

PACKAGES := build-essential pkg-config libigraph-dev libgsl-dev liblapacke-dev libopenblas-dev \
            libcsv-dev libjansson-dev zlib1g-dev libcmocka-dev graphviz gnuplot-nox fonts-dejavu-core \
            libreadstat-dev locales $(if $(filter no,$(MPI)),,libopenmpi-dev openmpi-bin)
LINT_PACKAGES := clang clang-format clang-tidy shellcheck python3-dev

FLAGS_ := -DNDEBUG
FLAGS_strict := -DNDEBUG -Werror
FLAGS_debug := -Og
FLAGS_sanitize := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_threads := -DNDEBUG -O1 -fsanitize=thread
# ThreadSanitizer cannot see how OpenBLAS's own threads wait for each other, and would report races.
TEST_ENVIRONMENT_threads := OPENBLAS_NUM_THREADS=1

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wvla -Wundef \
            -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wcast-qual -Wwrite-strings \
            -Werror=implicit-function-declaration
OPENBLAS := $(filter openblas,$(BLAS))
LIBRARIES := $(OPENBLAS) jansson zlib
# igraph's --cflags add the folders of its own dependencies, where another iconv.h may hide libc's.
IGRAPH_HEADERS := $(shell pkg-config --silence-errors --variable=includedir igraph)/igraph
# The sanitizers would report on Open MPI's own memory and threads.
WITHOUT_MPI := $(filter no,$(MPI))$(filter sanitize threads fuzz,$(VARIANT))
MPI_LIBRARY := $(if $(WITHOUT_MPI),,$(shell pkg-config --exists ompi-c 2>/dev/null && echo ompi-c))
CFLAGS ?= -O2 -g
DEPENDENCY_FLAGS := $(patsubst -I%,-isystem %, \
                    $(shell pkg-config --silence-errors --cflags $(LIBRARIES) $(MPI_LIBRARY)))
# The library and the command keep to POSIX.1-2008. The tests and the bench may ask for more.
FEATURES = $(if $(filter tests/% bench/%,$<),-D_GNU_SOURCE,-D_XOPEN_SOURCE=700)
PREPROCESS = -std=c11 $(FEATURES) $(if $(MPI_LIBRARY),-DCHD_HAS_MPI) \
             $(if $(OPENBLAS),,-DCHD_GENERIC_BLAS) -I. -Iinclude -isystem $(IGRAPH_HEADERS) \
             $(if $(filter report/html/%,$<),-I$(EMBEDDED)) $(DEPENDENCY_FLAGS)
# Contraction into fused multiply-adds would make scores depend on the compiler's choices.
COMPILE = $(CC) $(PREPROCESS) $(CPPFLAGS) $(WARNINGS) -pthread -fPIC -fvisibility=hidden \
          -ffp-contract=off -fno-math-errno $(CFLAGS) $(FLAGS_$(VARIANT))
LINK = $(CC) -pthread $(CFLAGS) $(FLAGS_$(VARIANT)) $(LDFLAGS)
# GSL is named by hand: its pkg-config file puts the slow gslcblas ahead of OpenBLAS.
LDLIBS = $(filter-out openblas,$(BLAS)) $(shell pkg-config --libs $(LIBRARIES) igraph) -lgsl -lcsv -lm

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

# The HTML report's own files, which the library holds as lists of bytes. bindings/r/configure lists
# them too.
EMBEDDED := $(BUILD)/embedded
REPORT_SCRIPTS := $(patsubst %,report/html/%.js,dom tables view network charts methods main)

LAYERS := base graph data scoring model search report engine
COMMAND_SOURCES := $(call sources,engine/cli)
LIBRARY_SOURCES := $(filter-out $(COMMAND_SOURCES),$(call sources,$(LAYERS)))
BENCH_SOURCES := $(call sources,bench)
SUPPORT_SOURCES := $(call sources,tests/support)
TEST_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
EXAMPLE_SOURCES := $(call sources,examples)
ALL_SOURCES := $(call sources,$(LAYERS) bench tests examples)
ALL_HEADERS := $(shell find include $(LAYERS) bench tests -name '*.h' 2>/dev/null)
SHEBANG := ^\#!/.*[/ ](ba)?sh$$
SCRIPTS = $(shell grep -rlE '$(SHEBANG)' .ci bench examples packaging tests)

# With its internal names in reach, for the tests. packaging/install.mk makes the public libraries.
LIBRARY := $(BUILD)/libinternal.a
PROGRAMS := $(BUILD)/chordata $(BUILD)/chordata-bench
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(EXAMPLE_SOURCES))
TESTS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))

# `make deps test` must finish installing before it compiles, even in a parallel build.
AFTER_DEPS := $(filter deps lint-deps,$(MAKECMDGOALS))

.PHONY: all help deps lint-deps libraries-found demo programs test lint format clean
.SECONDARY: $(call objects,$(ALL_SOURCES))

ifneq ($(AFTER_DEPS),)

$(filter-out $(AFTER_DEPS),$(MAKECMDGOALS)): $(AFTER_DEPS)
	@$(MAKE) $@

deps:
	@packaging/apt-install $(PACKAGES)

lint-deps:
	@packaging/apt-install $(LINT_PACKAGES)

.NOTPARALLEL:

else

all: $(PROGRAMS)

help:
	@echo 'make deps       install the Debian or Ubuntu packages needed'
	@echo 'make            build the library and the commands into build/'
	@echo 'make demo       learn and draw the exam marks'
	@echo 'make test       run the tests; VARIANT=debug, sanitize or threads for checked builds'
	@echo 'make install    install under PREFIX (default /usr/local); make uninstall undoes it'
	@echo 'make deb        build a Debian package into build/'
	@echo 'make dist       pack the last commit as a tarball into build/'
	@echo 'make r-package  build the R package into build/'
	@echo 'make lint       check layers, format and static analysis; make lint-deps installs the tools'
	@echo 'make portable   compile against musl and for aarch64'
	@echo 'make format     reformat the sources'
	@echo 'make fuzz       run libFuzzer on every reader'

demo: $(BUILD)/chordata
	$(BUILD)/chordata learn examples/marks.csv --plot $(BUILD)/marks.svg

programs: $(PROGRAMS) $(EXAMPLES) $(TESTS)

test: programs
	@$(TEST_ENVIRONMENT_$(VARIANT)) tests/run $(BUILD) $(TESTS)

lint: $(patsubst %,$(BUILD)/lint/%.ok,$(ALL_SOURCES))
	@tests/layers
	@clang-format --dry-run --Werror $(ALL_SOURCES) $(ALL_HEADERS)
	@shellcheck --external-sources $(SCRIPTS)

format:
	@clang-format -i $(ALL_SOURCES) $(ALL_HEADERS)

clean:
	rm -rf build

libraries-found:
	@pkg-config --print-errors --short-errors --exists igraph gsl $(LIBRARIES) || { \
	    echo "error: run 'make deps', or install what docs/install.md lists" >&2; exit 1; }

$(BUILD)/objects/%.o: %.c | libraries-found
	@mkdir -p $(@D)
	@echo 'compile $<'
	@$(COMPILE) -MMD -MP -c $< -o $@

# It prints the opening of a format. R CMD check would refuse the pragma that says the same.
$(call objects,base/reporter.c): WARNINGS += -Wno-format-nonliteral

$(call objects,report/html/html.c) $(BUILD)/lint/report/html/html.c.ok: \
    $(EMBEDDED)/style.bytes $(EMBEDDED)/script.bytes
$(EMBEDDED)/style.bytes: report/html/style.css
$(EMBEDDED)/script.bytes: $(REPORT_SCRIPTS)
$(EMBEDDED)/style.bytes $(EMBEDDED)/script.bytes:
	@mkdir -p $(@D)
	@od -A n -v -t u1 $^ >$@.numbers
	@sed 's/[0-9][0-9]*/&,/g' $@.numbers >$@

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/chordata: $(call objects,$(COMMAND_SOURCES)) $(LIBRARY)
	@$(LINK) $^ $(LDLIBS) -lreadstat \
	    $(if $(MPI_LIBRARY),$(shell pkg-config --libs $(MPI_LIBRARY))) -o $@

# What asks whether there is MPI is compiled again when the answer changes.
$(call objects,engine/cli/ranks.c tests/engine/cli/test_mpi.c): $(BUILD)/mpi-$(or $(MPI_LIBRARY),none)
$(BUILD)/mpi-%:
	@mkdir -p $(@D)
	@rm -f $(BUILD)/mpi-*
	@touch $@

$(BUILD)/chordata-bench: $(call objects,$(BENCH_SOURCES)) $(LIBRARY)
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/examples/%: $(BUILD)/objects/examples/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/libsupport.a: $(call objects,$(SUPPORT_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

# The linker sends these calls to tests/support/allocations.c.
WRAPPED := fsync malloc calloc aligned_alloc realloc free strdup strndup \
           pthread_create json_loads json_loadf json_load_callback
$(BUILD)/tests/engine/test_out_of_memory: WRAP := $(WRAPPED:%=-Wl,--wrap=%)
$(BUILD)/tests/engine/cli/test_labelled: LDLIBS += -lreadstat
$(BUILD)/tests/search/test_search: WRAP := -Wl,--wrap=clock_gettime

$(BUILD)/tests/%: $(BUILD)/objects/tests/%.o $(BUILD)/libsupport.a $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(WRAP) -lcmocka -llapacke $(LDLIBS) -o $@

$(BUILD)/lint/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@echo 'lint $<'
	@$(CC) $(PREPROCESS) -MM -MP -MT $@ -MF $@.d $<
	@clang-tidy --quiet $< -- $(PREPROCESS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

include packaging/install.mk packaging/packages.mk packaging/portable.mk packaging/r.mk tests/fuzz/fuzz.mk
include bindings/python/python.mk
-include $(patsubst %.c,$(BUILD)/objects/%.d,$(ALL_SOURCES))
-include $(patsubst %,$(BUILD)/lint/%.ok.d,$(ALL_SOURCES))

endif
