# `make r-package` packs the R package with the C sources inside, and `make r-lint` checks its code.

R_PACKAGE := $(BUILD)/chordata_$(VERSION).tar.gz
R_SOURCES := $(wildcard bindings/r/src/*.c)
R_HEADERS := $(wildcard bindings/r/src/*.h)
R_PREPROCESS = -std=c11 -D_XOPEN_SOURCE=700 -Iinclude \
               $(patsubst -I%,-isystem %,$(shell R CMD config --cppflags))

.PHONY: r-package r-lint r-format

# R installs the package once, in order to run the vignette. It starts a make of its own.
r-package:
	@command -v R >/dev/null || { echo 'error: R is missing; on Debian, install r-base-dev' \
	    'r-cran-matrix r-cran-knitr r-cran-rmarkdown' >&2; exit 1; }
	@grep -qx 'Version: $(VERSION)' bindings/r/DESCRIPTION || { \
	    echo 'error: bindings/r/DESCRIPTION must have Version: $(VERSION)' >&2; exit 1; }
	@mkdir -p $(BUILD)
	@cd $(BUILD) && MAKEFLAGS=-j$$(nproc) R CMD build --no-manual '$(CURDIR)/bindings/r'
	@echo 'made $(R_PACKAGE)'

r-lint:
	@clang-format --dry-run --Werror $(R_SOURCES) $(R_HEADERS)
	@$(CC) $(R_PREPROCESS) $(WARNINGS) -Werror -fsyntax-only $(R_SOURCES)
	@clang-tidy --quiet --header-filter=bindings/ $(R_SOURCES) -- $(R_PREPROCESS)
	@shellcheck bindings/r/configure bindings/r/cleanup
	@echo 'ok      the C and shell code of the R package'

format: r-format
r-format:
	@clang-format -i $(R_SOURCES) $(R_HEADERS)
