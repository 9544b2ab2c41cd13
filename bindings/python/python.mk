# The Python package's extension, with the library inside. setup.py makes it through this rule.

PYTHON ?= python3
PYTHON_HEADERS ?= $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
PYTHON_SOURCES := $(call sources,bindings/python)
PYTHON_EXPORTS := bindings/python/extension/exports.map

$(call objects,$(PYTHON_SOURCES)) $(PYTHON_SOURCES:%=$(BUILD)/lint/%.ok): \
    private PREPROCESS += -isystem '$(PYTHON_HEADERS)'

$(BUILD)/python/_core.abi3.so: $(PYTHON_EXPORTS) $(call objects,$(PYTHON_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -shared -Wl,--version-script=$^ $(LDLIBS) -o $@

lint: $(PYTHON_SOURCES:%=$(BUILD)/lint/%.ok)
ALL_SOURCES += $(PYTHON_SOURCES)
ALL_HEADERS += $(wildcard bindings/python/extension/*.h)
