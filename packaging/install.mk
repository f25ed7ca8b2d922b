# make install      the program, its man page, the manual and the systemd unit, into $(DESTDIR)$(PREFIX);
#                   also the adapter for Storm, if `make jar` has built it
# make uninstall    remove them, given the same PREFIX and DESTDIR
# make deb          a Debian package, in build/
# make try-install  install both ways into a scratch folder, and run the result

PREFIX ?= /usr/local
INSTALLED_PROGRAM := $(DESTDIR)$(PREFIX)/bin/doppel
INSTALLED_MAN_PAGE := $(DESTDIR)$(PREFIX)/share/man/man1/doppel.1
INSTALLED_DOCS := $(DESTDIR)$(PREFIX)/share/doc/doppel
INSTALLED_UNIT := $(DESTDIR)$(PREFIX)/lib/systemd/system/doppel.service
INSTALLED_JAR := $(DESTDIR)$(PREFIX)/share/doppel/doppel-storm.jar
DOCS := $(wildcard README.md docs/*.* docs/*/*.* server/openapi.json topology.yaml topologies/*.yaml datasets/*.csv)
UNIT := $(wildcard packaging/doppel.service)

.PHONY: install uninstall deb try-install

$(BUILD)/doppel.1: $(BUILD)/doppel
	$< --manual >$@

install:
	@scripts/install-packages build
	@+$(SUBMAKE) $(BUILD)/doppel.1
	install -D -m 755 $(BUILD)/doppel "$(INSTALLED_PROGRAM)"
	install -D -m 644 $(BUILD)/doppel.1 "$(INSTALLED_MAN_PAGE)"
	@for file in $(DOCS); do install -D -m 644 $$file "$(INSTALLED_DOCS)/$$file" || exit; done
	[ ! -e $(JAR) ] || install -D -m 644 $(JAR) "$(INSTALLED_JAR)"
ifneq ($(UNIT),)
	sed -E 's|/usr(/local)?/bin/doppel|$(PREFIX)/bin/doppel|' $(UNIT) | install -D -m 644 /dev/stdin "$(INSTALLED_UNIT)"
endif

uninstall:
	rm -f "$(INSTALLED_PROGRAM)" "$(INSTALLED_MAN_PAGE)" "$(INSTALLED_UNIT)" "$(INSTALLED_JAR)"
	rm -rf "$(INSTALLED_DOCS)"

deb:
	@scripts/install-packages build deb
	@rm -rf $(BUILD)/deb
	@+$(SUBMAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/root
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

try-install:
	@scripts/install-packages build deb lintian
	packaging/try-install
