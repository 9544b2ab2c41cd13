# `make portable` compiles the library and the command for other systems, with warnings as errors.
# Nothing is linked, since Debian has no builds of the dependencies to link with.

COMPILER_musl := musl-gcc
COMPILER_aarch64 := aarch64-linux-gnu-gcc
FOREIGN_SYSTEMS := musl aarch64

# The dependencies' headers lie among glibc's, which these compilers must not see.
FOREIGN_HEADERS := $(BUILD)/foreign-headers
DEPENDENCY_HEADERS := gsl jansson.h jansson_config.h zlib.h zconf.h csv.h readstat.h

.PHONY: portable objects $(FOREIGN_SYSTEMS:%=portable-%)

portable: $(FOREIGN_SYSTEMS:%=portable-%)

$(FOREIGN_SYSTEMS:%=portable-%): portable-%: $(FOREIGN_HEADERS)
	@$(MAKE) BUILD=$(BUILD)/$* CC=$(COMPILER_$*) MPI=no CFLAGS='-O0 -Werror' \
	    DEPENDENCY_FLAGS='-isystem $(FOREIGN_HEADERS)' objects
	@echo 'ok      it compiles for $*'

objects: $(call objects,$(LIBRARY_SOURCES) $(COMMAND_SOURCES))

$(FOREIGN_HEADERS): packaging/portable.mk
	@mkdir -p $@
	@ln -sf $(wildcard $(DEPENDENCY_HEADERS:%=/usr/include/%)) $@
	@touch $@
