# `make deb` packages what is built, and `make dist` the last commit.

# No mail can reach the domain .invalid. Whoever distributes the package gives their own address.
DEB_MAINTAINER ?= The chordata project <maintainer@chordata.invalid>

.PHONY: deb dist

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/chordata PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) >/dev/null
	@packaging/deb $(BUILD)/deb $(VERSION) '$(DEB_MAINTAINER)'

dist:
	@mkdir -p $(BUILD)
	@git diff --quiet HEAD || echo 'warning: the tarball leaves out changes not yet committed' >&2
	@git archive --prefix=chordata-$(VERSION)/ --output=$(BUILD)/chordata-$(VERSION).tar.gz HEAD
	@echo 'made $(BUILD)/chordata-$(VERSION).tar.gz'
