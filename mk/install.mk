# Installing and packing. PREFIX, DESTDIR and each folder below may be set.
.PHONY: install uninstall dist wheel

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
PYTHON ?= python3

HEADERS := $(wildcard include/dynshape/*.h)
SCHEMAS := $(wildcard schema/*.json)
CMAKE_FILES := $(patsubst %.in,$(BUILD)/%,$(wildcard cmake/*.in))
DIST_NAME := dynshape-$(VERSION)
DIST_FILES := .ci .clang-format .clang-tidy .gitignore .pre-commit-hooks.yaml LICENSE Makefile \
	README.md bench cmake completions docs examples include mk mypy.ini pyproject.toml python \
	ruff.toml schema scripts src tests

# Calls $(1) with a mode, files and a folder, for everything that is installed under its own name.
define for_each_installed
	$(call $(1),755,$(TOOL),$(BINDIR))
	$(call $(1),755,$(SHARED_LIBRARY),$(LIBDIR))
	$(call $(1),644,$(STATIC_LIBRARY),$(LIBDIR))
	$(call $(1),644,$(BUILD)/dynshape.pc,$(LIBDIR)/pkgconfig)
	$(call $(1),644,$(CMAKE_FILES),$(LIBDIR)/cmake/dynshape)
	$(call $(1),644,$(HEADERS),$(INCLUDEDIR)/dynshape)
	$(call $(1),644,$(SCHEMAS),$(DATADIR)/dynshape)
	$(call $(1),644,docs/dynshape.1,$(DATADIR)/man/man1)
	$(call $(1),644,completions/dynshape.bash,$(DATADIR)/bash-completion/completions)
	$(call $(1),644,completions/_dynshape,$(DATADIR)/zsh/site-functions)
endef
put = install -d "$(DESTDIR)$(3)" && install -m $(1) $(2) "$(DESTDIR)$(3)"
remove = rm -f $(foreach file,$(notdir $(2)),"$(DESTDIR)$(3)/$(file)")

$(BUILD)/dynshape.pc: always
	@mkdir -p $(@D)
	@printf '%s\n' "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" '' 'Name: dynshape' \
		'Description: Verify an exported model against its dynamic-shape spec; dump, load and validate specs' \
		'Version: $(VERSION)' 'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -ldynshape' \
		'Libs.private: $(strip $(LIBS) $(STATIC_ONLY_LIBS))' >$@

$(BUILD)/cmake/%: cmake/%.in always
	@mkdir -p $(@D)
	@headers=$$(realpath -ms --relative-to="$(LIBDIR)" "$(INCLUDEDIR)" | sed 's/[&|\\]/\\&/g') && \
		sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' \
		-e 's|@STATIC_LIBS@|$(strip $(LIBS) $(STATIC_ONLY_LIBS))|' \
		-e "s|@LIBDIR_TO_INCLUDEDIR@|$$headers|" $< >$@

install: all $(BUILD)/dynshape.pc $(CMAKE_FILES)
	$(call for_each_installed,put)
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libdynshape.so"

uninstall:
	$(call for_each_installed,remove)
	$(call remove,,$(SONAME) libdynshape.so,$(LIBDIR))
	for folder in "$(DESTDIR)$(INCLUDEDIR)/dynshape" "$(DESTDIR)$(DATADIR)/dynshape" \
		"$(DESTDIR)$(LIBDIR)/cmake/dynshape"; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST_NAME).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=__pycache__ --transform='s,^,$(DIST_NAME)/,S' $(DIST_FILES)

wheel:
	$(PYTHON) -m pip wheel --no-index --wheel-dir $(BUILD) .
