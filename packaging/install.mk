# The public libraries and the man pages, and `make install` and `make uninstall`.

VERSION := $(shell sed -n 's/.*define CHD_VERSION "\(.*\)"/\1/p' include/chordata.h)
# The number changes only if programs would have to be rebuilt.
SONAME := libchordata.so.1
SHARED := libchordata.so.$(VERSION)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/chordata
OBJCOPY ?= objcopy

DOCUMENTS = README.md CHANGELOG.md LICENSE CITATION.cff $(sort $(shell find docs examples -type f))

.PHONY: install uninstall

all: $(BUILD)/libchordata.a $(BUILD)/$(SHARED) $(BUILD)/man/chordata.1

# An archive of many objects would have to keep their shared names global. In one object, every
# name that the header does not mark CHD_API can be made local.
$(BUILD)/libchordata.a: $(call objects,$(LIBRARY_SOURCES))
	@$(LD) -r $^ -o $(BUILD)/objects/chordata.o
	@$(OBJCOPY) --localize-hidden $(BUILD)/objects/chordata.o
	@rm -f $@
	@$(AR) rcs $@ $(BUILD)/objects/chordata.o

$(BUILD)/$(SHARED): $(call objects,$(LIBRARY_SOURCES))
	@$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(LDLIBS) -o $@
	@ln -sf $(SHARED) $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $(BUILD)/libchordata.so

$(BUILD)/man/chordata.1: packaging/man-pages $(PROGRAMS)
	@rm -rf $(@D)
	@packaging/man-pages $(@D) $(PROGRAMS) || { rm -rf $(@D); exit 1; }

require_absolute = $(if $(filter /%,$(firstword $($(1)))),,\
    $(error $(1) must be an absolute path, not '$($(1))'))

# pkg-config would end a path at a space.
SPACE := $(subst ,, )
escaped = $(subst $(SPACE),\ ,$(1))

# The loader finds a library in the system's folders only through its cache.
REFRESH_LOADER = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then PATH="$$PATH:/sbin" ldconfig; fi

install: all
	$(foreach name,BINDIR LIBDIR INCLUDEDIR MANDIR DOCDIR,$(call require_absolute,$(name)))
	@install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	@install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" include/chordata.h
	@install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libchordata.a $(BUILD)/$(SHARED)
	@ln -sf $(SHARED) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	@ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libchordata.so"
	@printf '%s\n' 'prefix=$(call escaped,$(PREFIX))' 'libdir=$(call escaped,$(LIBDIR))' \
	    'includedir=$(call escaped,$(INCLUDEDIR))' '' \
	    'Name: chordata' 'Description: Learning undirected graphical models from data' \
	    'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lchordata' \
	    'Libs.private: $(strip $(LDLIBS)) -pthread' | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/chordata.pc"
	@install -D -m 644 -t "$(DESTDIR)$(MANDIR)/man1" $(BUILD)/man/*.1
	@for file in $(DOCUMENTS); do install -D -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	@$(REFRESH_LOADER)
	@echo 'installed chordata $(VERSION) under $(DESTDIR)$(PREFIX)'

# The man pages are known by their first line, so that nothing need be built in order to remove them.
uninstall:
	$(foreach name,BINDIR LIBDIR INCLUDEDIR MANDIR DOCDIR,$(call require_absolute,$(name)))
	@for file in $(notdir $(PROGRAMS)); do rm -f "$(DESTDIR)$(BINDIR)/$$file" || exit; done
	@rm -f "$(DESTDIR)$(INCLUDEDIR)/chordata.h"
	@for file in libchordata.a libchordata.so $(SONAME) $(SHARED) pkgconfig/chordata.pc; do \
	    rm -f "$(DESTDIR)$(LIBDIR)/$$file" || exit; done
	@grep -lsZ "Made from chordata's help" "$(DESTDIR)$(MANDIR)"/man1/chordata*.1 | xargs -0 rm -f
	@for file in $(DOCUMENTS); do rm -f "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	@[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete
	@$(REFRESH_LOADER)
