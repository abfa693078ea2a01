# Builds Courant into $(BUILD). `make help` lists the goals, and docs/testing.md explains the checks.

BUILD  ?= build
CFLAGS ?= -O2 -g
PYTHON ?= python3
# With MPICC= there is no MPI.
MPICC  ?= $(shell .ci/packages --mpicc)
PREFIX ?= /usr/local
VERSION := 0.1.0

export LLVM_CONFIG := $(or $(LLVM_CONFIG),$(shell .ci/packages --llvm-config))
export FONT        := $(or $(FONT),$(shell .ci/packages --font))

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# Shows a short line for each step, or with V=1 the commands themselves.
Q    := $(if $(V),,@)
step  = @mkdir -p $(@D) $(if $(V),,&& printf '  %-6s %s\n' $1 $@)

# ---- What is built from what ----

GENERATED  := $(BUILD)/generated
PROGRAM    := $(BUILD)/courant
ARCHIVES   := $(BUILD)/libcompiler.a $(BUILD)/libruntime.a
YARDSTICKS := $(BUILD)/tests/bench/plain_loop $(BUILD)/tests/bench/ceilings
MPI_ADAPTER := $(GENERATED)/mpi_adapter$(if $(MPICC),.so,.none)
DEVICE_CHECK := $(BUILD)/device-check
TEST_VENV  := $(BUILD)/venv/test
BENCH_VENV := $(BUILD)/venv/bench
TOOLS      := $(BUILD)/conda/tools
CODE_SERVER := $(BUILD)/conda/code-server
ORACLE     := $(BUILD)/tests/twins/oracle
FRONT_END  := $(BUILD)/tests/editors/front_end

MAIN             := compiler/commands/main.c
COMPILER_SOURCES := $(filter-out $(MAIN),$(wildcard compiler/*/*.c compiler/*/*/*.c))
ADAPTER_SOURCE   := runtime/cluster/mpi/adapter.c
RUNTIME_SOURCES  := $(filter-out $(ADAPTER_SOURCE),$(wildcard runtime/*/*.c runtime/*/*/*.c))
TEST_SOURCES     := $(wildcard tests/unit/*.c tests/property/*.c)
FUZZ_SOURCES     := $(wildcard tests/fuzz/*.c)
LIBRARY_MODELS   := $(sort $(wildcard stdlib/*.pde))

objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)
# A folder changes when a file leaves it, so what depends on the folder forgets that file.
folders_of = $(sort $(dir $1))

GENERATED_OBJECTS := $(GENERATED)/lexer.o $(GENERATED)/grammar.o $(GENERATED)/library.o
SOURCE_OBJECTS    := $(call objects_of,$(MAIN) $(COMPILER_SOURCES) $(RUNTIME_SOURCES) $(TEST_SOURCES) \
                                       tests/opencl/check/check.c tests/editors/front_end.c tests/twins/oracle.c \
                                       $(FUZZ_SOURCES))
TEST_PROGRAMS     := $(patsubst %.c,$(BUILD)/%,$(filter %_test.c,$(TEST_SOURCES)))

# ---- Flags ----

# Contraction is off so that results are the same with and without fused multiply-add hardware.
LANGUAGE = -std=c17 -D_GNU_SOURCE -I. -I$(GENERATED) -ffp-contract=off -pthread \
           -DCOURANT_VERSION='"$(VERSION)"' -DCOURANT_FONT='"$(FONT)"' -DCOURANT_MPI_ADAPTER='"$(MPI_ADAPTER)"'
WARNINGS = -Wall -Wextra $(if $(WERROR),-Werror)
COMPILE  = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -ffunction-sections -fdata-sections -MMD -MP
# --exclude-libs keeps this LLVM from being confused with another that a loaded library brings along.
# --build-id lets the cache of compiled models tell one build from another.
LINK     = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed,--exclude-libs,ALL,--build-id

# Each shared library adds to the start-up of every run, so a static one is taken where there is one.
prefer_static = $(foreach name,$1,\
    $(if $(filter /%,$(shell $(CC) -print-file-name=lib$(name).a)),-l:lib$(name).a,-l$(name)))

LLVM_COMPONENTS := orcjit native passes
LLVM_INCLUDES    = -isystem $(shell $(LLVM_CONFIG) --includedir)
MPI_INCLUDES     = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))
LLVM_LIBS        = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs $(LLVM_COMPONENTS)) \
                   $(call prefer_static,zstd z stdc++) -static-libgcc \
                   $(shell $(LLVM_CONFIG) --link-static --system-libs $(LLVM_COMPONENTS))
# SLEEF must be shared, since compiled models look its functions up by name.
CORE_LIBRARIES    := gsl gslcblas z
PICTURE_LIBRARIES := png gif
INPUT_LIBRARIES   := jpeg png
ALL_LIBRARIES     := $(sort $(INPUT_LIBRARIES) $(PICTURE_LIBRARIES)) $(CORE_LIBRARIES)
SHARED_LIBS       := -lsleef -ldl -lm
RUNTIME_LIBS       = $(call prefer_static,$(ALL_LIBRARIES)) $(SHARED_LIBS)
TEST_LIBS         := -lcmocka -lnetcdf
COMMAND_LIBS       = $(call prefer_static,jansson) $(RUNTIME_LIBS) $(LLVM_LIBS)

# ---- The program ----

all: $(PROGRAM) ## build the program, installing nothing

# Only here is unused code dropped: ld 2.40 aborts on dropping a VECTORIZED function, and this uses them all.
$(PROGRAM): $(call objects_of,$(MAIN)) $(ARCHIVES)
	$(call step,LINK)
	$(Q)$(LINK) -Wl,--gc-sections -o $@ $^ $(COMMAND_LIBS)

$(BUILD)/libcompiler.a: $(call objects_of,$(COMPILER_SOURCES)) $(GENERATED_OBJECTS) \
                        $(call folders_of,$(COMPILER_SOURCES))
$(BUILD)/libruntime.a: $(call objects_of,$(RUNTIME_SOURCES)) $(call folders_of,$(RUNTIME_SOURCES))

# Appending to a fresh archive keeps members that share a name but come from different folders.
$(BUILD)/%.a:
	$(call step,AR)
	$(Q)rm -f $@ && $(AR) qc $@ $(filter %.o,$^) && $(AR) s $@

$(SOURCE_OBJECTS): $(BUILD)/%.o: %.c | $(BUILD)/requirements-met
	$(call step,CC)
	$(Q)$(COMPILE) $(FOLDER_FLAGS) -c $< -o $@

$(BUILD)/compiler/codegen/llvm/%.o: private FOLDER_FLAGS = $(LLVM_INCLUDES)

# The runtime goes into shared libraries too, which show only what courant.h declares. Aligning its functions
# keeps their speed from depending on what they are linked with.
$(BUILD)/runtime/%.o: private FOLDER_FLAGS = -fPIC -fvisibility=hidden -falign-functions=64

# Its loops are vectorised only if their length need not be known, and `floor` may be taken of any number.
$(BUILD)/runtime/domain/bins.o: private FOLDER_FLAGS += -ftree-vectorize -fno-trapping-math

# To ask for AVX512VL, the header of glibc 2.36 shifts a signed 1 by 31.
$(BUILD)/runtime/base/processor.o: private FOLDER_FLAGS += -fno-sanitize=shift

$(BUILD)/runtime/opencl/sources.o: $(wildcard runtime/opencl/kernels/*)
$(BUILD)/compiler/commands/view/assets.o: $(wildcard compiler/commands/view/page/*)

# The one piece that knows which MPI there is. The runtime carries it inside, and loads it only under a launcher.
$(GENERATED)/mpi_adapter.so: $(ADAPTER_SOURCE) runtime/cluster/post.h
	$(call step,MPICC)
	$(Q)rm -f $(GENERATED)/mpi_adapter.none && $(MPICC) -std=c17 -D_GNU_SOURCE -I. $(WARNINGS) -O2 -shared -fPIC -s $< -o $@

$(GENERATED)/mpi_adapter.none:
	$(call step,NOMPI)
	$(Q)rm -f $(GENERATED)/mpi_adapter.so && touch $@

$(BUILD)/runtime/cluster/launcher.o: $(MPI_ADAPTER)

# ---- What `courant build` links models with ----

KIT_RUNTIME := $(BUILD)/kit_runtime.a
KIT_FLAGS    = -DKIT_RUNTIME='"$(KIT_RUNTIME)"' -DKIT_LINK_FLAGS='"$(filter -fsanitize=% --coverage,$(CFLAGS))"' \
    -DKIT_STATIC_LIBS='"$(strip $(call prefer_static,$(CORE_LIBRARIES)) $(SHARED_LIBS))"' \
    -DKIT_STATIC_PICTURE_LIBS='"$(strip $(call prefer_static,$(PICTURE_LIBRARIES)))"' \
    -DKIT_STATIC_INPUT_LIBS='"$(strip $(call prefer_static,$(INPUT_LIBRARIES)))"' \
    -DKIT_SHARED_INPUT_LIBS='"$(INPUT_LIBRARIES:%=-l%)"' \
    -DKIT_SHARED_LIBS='"$(CORE_LIBRARIES:%=-l%) $(SHARED_LIBS)"' \
    -DKIT_SHARED_PICTURE_LIBS='"$(PICTURE_LIBRARIES:%=-l%)"'

# Its symbols get a prefix, so that none can clash with those of a program that takes it as a static library.
$(KIT_RUNTIME): $(BUILD)/libruntime.a
	$(call step,KIT)
	$(Q)nm --defined-only --extern-only --format=just-symbols $< | sort -u | \
	    awk '/^[a-z][A-Za-z0-9_.]*$$/ && !/^courant_/ { print $$1, "courant_inner_" $$1 }' >$@.names
	$(Q)objcopy --strip-debug --redefine-syms=$@.names $< $@

$(BUILD)/compiler/commands/build/kit.o: private FOLDER_FLAGS = $(KIT_FLAGS)
$(BUILD)/compiler/commands/build/kit.o: $(KIT_RUNTIME) runtime/include/courant.h

$(BUILD)/requirements-met:
	@.ci/packages --check build
	@mkdir -p $(@D) && touch $@

# ---- Generated sources ----

$(GENERATED_OBJECTS): %.o: %.c
	$(call step,CC)
	$(Q)$(COMPILE) $(FOLDER_FLAGS) -c $< -o $@

# Lemon's template has parameters and variables that not every grammar uses.
$(GENERATED)/grammar.o: private FOLDER_FLAGS = -Wno-unused-parameter -Wno-unused-variable

# The numbers of the tokens must exist before the first compilation can record who includes them.
$(GENERATED)/lexer.o $(call objects_of,$(wildcard compiler/syntax/*.c compiler/format/*.c)) $(FRONT_END).o: \
    | $(GENERATED)/grammar.h

$(GENERATED)/lexer.c: compiler/syntax/lexer.re | $(BUILD)/requirements-met
	$(call step,RE2C)
	$(Q)re2c --utf8 -W --no-generation-date $< -o $@

# Lemon fails on a conflict, which grammar.out then explains. It leaves an unchanged header untouched.
$(GENERATED)/grammar.c $(GENERATED)/grammar.h &: compiler/syntax/grammar.y | $(BUILD)/requirements-met
	$(call step,LEMON)
	$(Q)lemon -d$(GENERATED) $< || { rm -f $(GENERATED)/grammar.[ch]; exit 1; }
	$(Q)touch $(GENERATED)/grammar.h

$(GENERATED)/library.c: $(LIBRARY_MODELS) $(call folders_of,$(LIBRARY_MODELS)) | $(BUILD)/requirements-met
	$(call step,EMBED)
	$(Q){ echo '#include "compiler/model/library.h"'; \
	  echo 'const Source library_sources[] = {'; \
	  for model in $(LIBRARY_MODELS); do \
	    echo "{.path = \"$$model\", .length = $$(wc -c <$$model), .is_library = true, .text = \"\""; \
	    od -An -v -to1 $$model | sed 's/ /\\/g; s/.*/"&"/'; \
	    echo '},'; \
	  done; \
	  echo '};'; \
	  echo 'const int library_source_count = $(words $(LIBRARY_MODELS));'; } >$@

# ---- Programs that test and measure ----

# Each NAME_test.c is a program, and the other files of its folder are there for it to use.
support_in = $(call objects_of,$(filter-out %_test.c,$(wildcard $1/*.c)))
$(BUILD)/tests/unit/libsupport.a: $(call support_in,tests/unit)
$(BUILD)/tests/property/libsupport.a: $(call support_in,tests/property)

.SECONDEXPANSION:
$(TEST_PROGRAMS): %: %.o $$(@D)/libsupport.a $(ARCHIVES)
	$(call step,LINK)
	$(Q)$(LINK) -o $@ $^ $(TEST_LIBS) $(COMMAND_LIBS)

# The benchmark measures against these, so they get the flags that are best for them, not the project's.
$(YARDSTICKS): $(BUILD)/%: %.c
	$(call step,CC)
	$(Q)$(CC) $(WARNINGS) -O3 -march=native -fopenmp $< -o $@ -lm

# Each of its models is built in both precisions.
CHECKED_MODELS := tests/bench/heat.pde tests/bench/gray_scott.pde $(wildcard tests/opencl/check/*.pde)
CHECKED_FOLDER := $(BUILD)/tests/opencl/check
checked_library = $(CHECKED_FOLDER)/lib$(basename $(notdir $1))_$2.a
define checked_rule
$(call checked_library,$1,$2): $1 $(PROGRAM)
	$$(call step,BUILD)
	$(Q){ cat $1; echo 'option precision = $2'; } | $(PROGRAM) build --lib - -o $$(@D)/$(basename $(notdir $1))_$2
$(DEVICE_CHECK): $(call checked_library,$1,$2)
endef
$(foreach model,$(CHECKED_MODELS),$(foreach each,single double,$(eval $(call checked_rule,$(model),$(each)))))

$(DEVICE_CHECK): $(CHECKED_FOLDER)/check.o $(BUILD)/libruntime.a
	$(call step,LINK)
	$(Q)$(LINK) -o $@ $< $(filter $(CHECKED_FOLDER)/%.a,$^) $(BUILD)/libruntime.a $(RUNTIME_LIBS)

$(FRONT_END): %: %.o $(BUILD)/tests/unit/syntax_outline.o $(ARCHIVES)
	$(call step,LINK)
	$(Q)$(LINK) -o $@ $^ $(COMMAND_LIBS)

$(ORACLE): %: %.o $(BUILD)/tests/property/libsupport.a $(ARCHIVES)
	$(call step,LINK)
	$(Q)$(LINK) -o $@ $^ $(COMMAND_LIBS)

include tests/fuzz/fuzz.mk

# Every program that is written in C alone. The fuzz targets are only compiled, since linking them takes clang.
programs: $(PROGRAM) $(TEST_PROGRAMS) $(YARDSTICKS) $(DEVICE_CHECK) $(FRONT_END) $(ORACLE) \
          $(call objects_of,$(FUZZ_SOURCES))

# ---- Python environments ----

$(TEST_VENV)/ready: tests/requirements.txt
$(BENCH_VENV)/ready: tests/bench/requirements.txt
$(TEST_VENV)/ready $(BENCH_VENV)/ready:
	$(call step,VENV)
	$(Q)$(PYTHON) -m venv --clear $(@D)
	$(Q)$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $^ && touch $@

# ---- Programs from conda-forge, of which Debian has none or only an old one ----

$(TOOLS)/ready: tests/editors/conda.txt
$(CODE_SERVER)/ready: tests/editors/vscode/conda.txt
$(TOOLS)/ready $(CODE_SERVER)/ready:
	@command -v micromamba >/dev/null || \
	    { echo "micromamba is not on PATH. It is needed to fetch from conda-forge:" $$(cat $^) >&2; exit 1; }
	@rm -rf $(@D) && mkdir -p $(dir $(@D)) && printf '  %-6s %s\n' CONDA $(@D)
	$(Q)micromamba create --yes --quiet --prefix $(abspath $(@D)) --channel conda-forge --file $^ && touch $@

# ---- For editors ----

VSIX        := $(BUILD)/courant.vsix
GRAMMAR     := $(BUILD)/tree-sitter
TREE_SITTER ?= $(abspath $(TOOLS))/bin/tree-sitter

vsix: $(VSIX) ## pack the extension for VS Code as build/courant.vsix
$(VSIX): $(wildcard editor/vscode/*) editor/vscode LICENSE
	$(call step,ZIP)
	$(Q)rm -rf $@ $(BUILD)/vsix && mkdir $(BUILD)/vsix && cp -R editor/vscode $(BUILD)/vsix/extension
	$(Q)cp LICENSE $(BUILD)/vsix/extension/ && $(PYTHON) -m zipfile --create $@ $(BUILD)/vsix/extension

# A copy of the grammar's folder with all that is generated. Neovim can take it for a plugin.
tree-sitter: $(GRAMMAR)/parser/courant.so ## build the tree-sitter parser in build/tree-sitter
$(GRAMMAR)/parser/courant.so: $(shell find editor/tree-sitter) $(if $(filter file,$(origin TREE_SITTER)),$(TOOLS)/ready)
	$(call step,PARSER)
	$(Q)rm -rf $(GRAMMAR) && cp -R editor/tree-sitter $(GRAMMAR) && mkdir $(@D)
	$(Q)cp -R editor/tree-sitter/queries $(GRAMMAR)/queries/courant
	$(Q)cd $(GRAMMAR) && $(TREE_SITTER) generate --js-runtime native
	$(Q)$(CC) -O2 -shared -fPIC -I$(GRAMMAR)/src $(WARNINGS) $(GRAMMAR)/src/*.c -o $@

# ---- Suites of tests ----

# The longest comes first, so that the others run beside it.
QUICK_SUITES := suite-tools suite-unit suite-models suite-examples
QUICK_PYTESTS = $(wildcard tests/tools/*_test.py)

suite-unit: $(TEST_PROGRAMS)
	@echo 'Unit and property tests'
	@tests/tools/run-cmocka $^

suite-models: $(PROGRAM)
	$(PROGRAM) test tests/models

suite-examples: $(PROGRAM)
	$(PROGRAM) test examples --golden tests/golden

suite-tools: $(PROGRAM)
	COURANT=$(PROGRAM) pytest tests/tools --ignore=tests/tools/slow

suite-slow: $(PROGRAM) $(DEVICE_CHECK) $(TEST_VENV)/ready
	COURANT=$(PROGRAM) $(TEST_VENV)/bin/pytest -n auto --dist worksteal tests \
	    $(addprefix --ignore=,$(QUICK_PYTESTS) tests/editors tests/twins)

suite-twins: $(PROGRAM) $(ORACLE)
	COURANT=$(PROGRAM) COURANT_GUARD=on pytest tests/twins

suite-editors: $(PROGRAM) $(FRONT_END) $(TEST_VENV)/ready $(TOOLS)/ready vsix tree-sitter
	COURANT=$(PROGRAM) $(TEST_VENV)/bin/pytest tests/editors --ignore=tests/editors/vscode

# ---- Linters ----

C_FILES       = $(shell find compiler runtime examples tests editor -name '*.[ch]' | sort)
SHELL_SCRIPTS = $(shell grep -rlE '^\#!.*\b(ba)?sh$$' .ci tests) editor/shell/courant.bash
BIOME        := $(TOOLS)/bin/biome
PYTHON_FOLDERS := examples tests
LINTERS      := lint-format lint-tidy lint-shell lint-ruff lint-mypy lint-js lint-lua

lint-format:
	$(Q)clang-format-19 --dry-run --Werror $(C_FILES)

# A goal for each file, so that they run side by side, and so that one file can be checked alone.
lint-tidy: $$(addprefix tidy/,$$(filter %.c,$$(C_FILES)))
# The analyzer's own budget for a function, 225000 nodes, takes nine minutes in all on two cores.
ANALYZER_NODES ?= 40000
$(addprefix tidy/,$(filter %.c,$(C_FILES))): tidy/%.c: $(GENERATED)/grammar.h
	$(Q)report=$$(clang-tidy-19 --quiet $*.c -- $(LANGUAGE) $(LLVM_INCLUDES) $(MPI_INCLUDES) $(KIT_FLAGS) -isystem $(BUILD)/embedding \
	    -isystem $(GRAMMAR)/src -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES) 2>&1) || { echo "$$report"; exit 1; }

tidy/editor/tree-sitter/src/scanner.c: tree-sitter
tidy/examples/embedding/thermostat.c: $(BUILD)/embedding/plate.h
$(BUILD)/embedding/plate.h: examples/embedding/plate.pde $(PROGRAM)
	$(Q)$(PROGRAM) build --lib $< -o $(@D)/

lint-shell:
	$(Q)shellcheck $(SHELL_SCRIPTS)

lint-ruff: $(TEST_VENV)/ready
	$(Q)$(TEST_VENV)/bin/ruff check --quiet $(PYTHON_FOLDERS) && $(TEST_VENV)/bin/ruff format --check --quiet $(PYTHON_FOLDERS)

lint-mypy: $(TEST_VENV)/ready
	$(Q)$(TEST_VENV)/bin/mypy

lint-js: $(TOOLS)/ready
	$(Q)$(BIOME) check --error-on-warnings compiler runtime editor

lint-lua:
	$(Q)luacheck --quiet --std luajit --globals vim --max-line-length 110 -- editor/vim

# ---- Installing ----

ROOT       = $(DESTDIR)$(PREFIX)
DOCUMENTS := share/doc/courant
INSTALLED := bin/courant include/courant.h lib/pkgconfig/courant.pc share/man/man1/courant.1 \
             share/bash-completion/completions/courant
READING    = README.md LICENSE $(filter-out %.1,$(wildcard docs/*.* docs/*/*)) $(LIBRARY_MODELS) \
             $(wildcard $(addprefix examples/*/*.,pde c py png csv jpg) examples/README.md examples/*/data/*)
VIM_FILES  = $(patsubst editor/vim/%,%,$(wildcard editor/vim/*/*))
VIM_PACKS := share/vim/vimfiles/pack/courant share/nvim/site/pack/courant
put        = install -D -m $1 $2 "$(ROOT)/$3"

install: $(PROGRAM) ## copy the program and its manual to PREFIX (/usr/local), under DESTDIR if that is set
	$(Q)$(call put,755,$(PROGRAM),bin/courant)
	$(Q)$(call put,644,runtime/include/courant.h,include/courant.h)
	$(Q)$(call put,644,editor/shell/courant.bash,share/bash-completion/completions/courant)
	$(Q)sed 's|@VERSION@|$(VERSION)|; s|@PREFIX@|$(PREFIX)|' docs/courant.1 | \
	    $(call put,644,/dev/stdin,share/man/man1/courant.1)
	$(Q)printf '%s\n' 'prefix=$(PREFIX)' 'Name: courant' 'Version: $(VERSION)' \
	    'Description: What the static library of a Courant model needs' 'Cflags: -I$${prefix}/include' \
	    'Libs: $(addprefix -l,$(ALL_LIBRARIES)) $(SHARED_LIBS) -pthread' | \
	    $(call put,644,/dev/stdin,lib/pkgconfig/courant.pc)
	$(Q)for file in $(READING); do $(call put,644,$$file,$(DOCUMENTS)/$$file) || exit; done
	$(Q)for pack in $(VIM_PACKS); do for file in $(VIM_FILES); do \
	    $(call put,644,editor/vim/$$file,$$pack/start/courant/$$file) || exit; done; done

uninstall: ## remove what `make install` put there, given the same PREFIX and DESTDIR
	$(Q)for file in $(INSTALLED) $(addprefix $(DOCUMENTS)/,$(READING)) \
	    $(foreach pack,$(VIM_PACKS),$(addprefix $(pack)/start/courant/,$(VIM_FILES))); do \
	    rm -f "$(ROOT)/$$file" || exit; done
	$(Q)for folder in $(DOCUMENTS) $(VIM_PACKS); do \
	    [ ! -d "$(ROOT)/$$folder" ] || find "$(ROOT)/$$folder" -type d -empty -delete || exit; done

SOURCES := Makefile README.md LICENSE compiler runtime stdlib examples tests editor docs \
           .ci .biome.json .clang-format .clang-tidy .gitignore .mypy.ini .ruff.toml

dist: ## pack the sources as build/courant-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/courant-$(VERSION).tar.gz --transform 's|^|courant-$(VERSION)/|' \
	    --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ --exclude='.*_cache' $(SOURCES)

# ---- Goals for people ----

# These install what is missing and then start make afresh, since the flags depend on what is installed.
# They take turns, and each uses all the cores unless -j says otherwise.
INSTALLING_GOALS := demo test test-all test-editors test-vscode test-opencl test-sanitized test-twins device-check \
                    golden coverage validation gallery lint format bench deb fuzz
ifneq ($(filter $(INSTALLING_GOALS) clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
ON_DEVICE = --backend opencl --timeout 600 $(if $(DEVICE),--device '$(DEVICE)')
INSTALL  := @.ci/packages --install
PARALLEL  = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc)) --output-sync=target

demo: ## build, run an example, and say where its picture is
	$(INSTALL) build
	@$(MAKE) $(PARALLEL) all
	$(PROGRAM) run examples/patterns/gray_scott.pde --out $(BUILD)/demo
	@echo "The picture is $(abspath $(BUILD))/demo/gray_scott.png, and gray_scott.gif beside it shows it grow."

test: ## run the quick tests
	$(INSTALL) build test opencl
	@$(MAKE) $(PARALLEL) --keep-going $(QUICK_SUITES)

test-all: ## run the slow and heavy tests, which `make test` leaves out
	$(INSTALL) build test opencl mpi venv slow browser editors
	@$(MAKE) $(PARALLEL) --keep-going suite-slow suite-editors

test-editors: ## run the part of `make test-all` that tests editor/
	$(INSTALL) build venv editors
	@$(MAKE) $(PARALLEL) suite-editors

test-vscode: ## run the extension in a real VS Code, in headless Chromium
	$(INSTALL) build venv browser
	@$(MAKE) $(PARALLEL) all vsix $(TEST_VENV)/ready $(CODE_SERVER)/ready
	COURANT=$(PROGRAM) $(TEST_VENV)/bin/pytest tests/editors/vscode

test-opencl: ## run every model test and example on an OpenCL device; DEVICE chooses it
	$(INSTALL) build opencl
	@$(MAKE) $(PARALLEL) all
	$(PROGRAM) test tests/models $(ON_DEVICE)
	$(PROGRAM) test examples --golden tests/golden $(ON_DEVICE)

device-check: ## check and time an OpenCL device, with a program that can be copied to another machine
	$(INSTALL) build
	@$(MAKE) $(PARALLEL) $(DEVICE_CHECK)
	$(DEVICE_CHECK) $(if $(DEVICE),'$(DEVICE)')

SANITIZED = BUILD=$(BUILD)/sanitized \
            CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'

# A sanitizer's own exit status, 1, would pass for that of a failed `expect`.
# GCC 12's misjudges the thread-local storage of loaded libraries, and now and then crashes in its leak check.
test-sanitized test-twins: export ASAN_OPTIONS  := exitcode=99:allocator_may_return_null=1:intercept_tls_get_addr=0
test-sanitized test-twins: export UBSAN_OPTIONS := exitcode=99:print_stacktrace=1
test-sanitized: ## run the quick tests under the address and undefined-behaviour sanitizers
	@$(MAKE) test $(SANITIZED)

test-twins: ## run generated models in every way that there is, under the sanitizers, and compare the results
	$(INSTALL) build test opencl mpi
	@$(MAKE) $(PARALLEL) suite-twins $(SANITIZED)

# Threads count without locks, so a count may be wrong, or even negative, but is never 0 by mistake.
coverage: export PYTEST_ADDOPTS := -m "not uncounted"
coverage: ## run the quick and slow tests, and fail if they reach under 90% of compiler/ and runtime/
	$(INSTALL) build test opencl mpi venv slow browser coverage
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) $(PARALLEL) --keep-going $(QUICK_SUITES) suite-slow BUILD=$(BUILD)/coverage TEST_VENV=$(TEST_VENV) \
	    CFLAGS='-O1 --coverage'
	gcovr -j $$(nproc) --filter compiler/ --filter runtime/ --exclude '.*\.(y|re)$$' --gcov-ignore-parse-errors \
	    --sort-uncovered --txt $(BUILD)/coverage/lines.txt --print-summary --fail-under-line 90 $(BUILD)/coverage

fuzz: ## run each fuzz target for FUZZ_SECONDS (60); ONLY=NAME chooses
	$(INSTALL) build venv fuzz
	@$(MAKE) $(PARALLEL) $(FUZZ_FOLDER)/seeds/ready $(patsubst %,$(FUZZ_FOLDER)/%_fuzz,$(or $(ONLY),$(FUZZ_TARGETS)))
	@for target in $(or $(ONLY),$(FUZZ_TARGETS)); do \
	    tests/fuzz/run $(FUZZ_FOLDER) $$target -max_total_time=$(FUZZ_SECONDS) || exit; done

golden: ## rewrite the examples' golden outputs that no longer agree
	$(INSTALL) build
	@$(MAKE) $(PARALLEL) all
	$(PROGRAM) test examples --golden tests/golden --update

validation: ## set the flows beside published values, and rewrite docs/validation.md
	$(INSTALL) build
	@$(MAKE) $(PARALLEL) all
	$(PYTHON) tests/validation/validate.py --courant $(PROGRAM)

gallery: ## run the examples at full size, and rewrite their small pictures; ONLY=NAME chooses
	$(INSTALL) build venv
	@$(MAKE) $(PARALLEL) all $(TEST_VENV)/ready
	$(TEST_VENV)/bin/python tests/gallery/thumbnails.py --courant $(PROGRAM) $(ONLY)

lint: ## run every linter
	$(INSTALL) build mpi lint venv
	@$(MAKE) $(PARALLEL) --keep-going $(LINTERS)

format: ## lay out all C and Python, and the editors' JavaScript, in the project's style
	$(INSTALL) lint venv
	@$(MAKE) $(TEST_VENV)/ready $(TOOLS)/ready
	$(Q)$(BIOME) format --write editor
	$(Q)clang-format-19 -i $(C_FILES)
	$(Q)$(TEST_VENV)/bin/ruff format --quiet $(PYTHON_FOLDERS)

bench: ## time Courant beside its peers; BENCH=--help lists the options
	$(INSTALL) build opencl mpi venv
	@$(MAKE) $(PARALLEL) all $(YARDSTICKS) $(BENCH_VENV)/ready
	$(BENCH_VENV)/bin/python tests/bench/bench.py --build $(BUILD) $(BENCH)

deb: ## make a Debian package in build/
	$(INSTALL) build mpi deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) $(PARALLEL) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@.ci/deb $(BUILD)/deb $(VERSION) $(BUILD)

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## list these goals
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' Makefile

.PHONY: all programs vsix tree-sitter install uninstall dist clean help suite-slow suite-twins suite-editors \
        $(QUICK_SUITES) $(LINTERS) $(INSTALLING_GOALS)

-include $(SOURCE_OBJECTS:.o=.d) $(GENERATED_OBJECTS:.o=.d)
