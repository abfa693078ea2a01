# The fuzz targets. Each has some sources compiled again, by clang with the sanitizers and libFuzzer's
# counters, and takes the rest from the ordinary archives.

FUZZ_FOLDER  := $(BUILD)/fuzz
FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_CC      ?= clang-19
FUZZ_SECONDS ?= 60

# A target stands in for those that are left out here.
FUZZED_data   := $(filter-out %/content.c,$(wildcard runtime/io/input/*.c runtime/io/mesh/*.c)) \
                 $(wildcard runtime/domain/mesh*.c) runtime/io/bytes.c
FUZZED_lsp    := $(filter-out %/worker.c,$(wildcard compiler/commands/lsp/*.c compiler/base/*.c)) \
                 compiler/model/inspection.c
FUZZED_model  := $(wildcard $(patsubst %,compiler/%/*.c,base syntax format model ir lower optimize)) \
                 $(GENERATED)/lexer.c $(GENERATED)/grammar.c
FUZZED_resume := $(wildcard $(patsubst %,runtime/%/*.c,io io/vtk run stability time)) \
                 $(patsubst %,runtime/io/picture/%.c,curve picture range) runtime/solve/solve.c
FUZZED_stored := $(patsubst %,compiler/commands/%.c,cache/cache text \
                     $(addprefix test/,classic_netcdf digest expectations golden)) \
                 compiler/base/arena.c runtime/base/shelf.c

FUZZ_LIBS = $(RUNTIME_LIBS)
$(FUZZ_FOLDER)/lsp_fuzz:    private FUZZ_LIBS += -ljansson -Wl,--wrap=poll
$(FUZZ_FOLDER)/resume_fuzz: private FUZZ_LIBS = $(COMMAND_LIBS)

# Left out: the first looks at the bytes before a compiled model's functions, and the second forbids adding 0
# to the null pointer of an empty list.
FUZZ_SANITIZERS := -fsanitize=address,undefined -fno-sanitize=function,pointer-overflow -fno-sanitize-recover=all
FUZZ_COUNTERS   := -fsanitize=fuzzer-no-link
$(FUZZ_FOLDER)/tests/%.o: private FUZZ_COUNTERS :=
# Watching comparisons finds the magic numbers of a format. In the compiler it would only be slow.
$(patsubst %.c,$(FUZZ_FOLDER)/%.o,$(FUZZED_model)): private FUZZ_COUNTERS += -fno-sanitize-coverage=trace-cmp

$(FUZZ_FOLDER)/%.o: %.c | $(GENERATED)/grammar.h
	$(call step,CLANG)
	$(Q)$(FUZZ_CC) $(LANGUAGE) -D__SANITIZE_ADDRESS__ -O1 -gline-tables-only -fno-omit-frame-pointer \
	    $(FUZZ_SANITIZERS) $(FUZZ_COUNTERS) -MMD -MP -c $< -o $@

fuzz_objects_of = $(patsubst %.c,$(FUZZ_FOLDER)/%.o,tests/fuzz/$1_fuzz.c $(filter-out %_fuzz.c,$(FUZZ_SOURCES)) $(FUZZED_$1))

$(FUZZ_TARGETS:%=$(FUZZ_FOLDER)/%_fuzz): $(FUZZ_FOLDER)/%_fuzz: $$(call fuzz_objects_of,$$*) $(ARCHIVES)
	$(call step,LINK)
	$(Q)$(FUZZ_CC) $(FUZZ_SANITIZERS) -fsanitize=fuzzer -pthread -Wl,--as-needed -o $@ $^ $(FUZZ_LIBS)

$(FUZZ_FOLDER)/seeds/ready: tests/fuzz/seeds.py $(TEST_VENV)/ready | $(PROGRAM)
	$(call step,SEEDS)
	$(Q)rm -rf $(@D) && $(TEST_VENV)/bin/python $< $(PROGRAM) $(@D) && touch $@

-include $(patsubst %.o,%.d,$(sort $(foreach target,$(FUZZ_TARGETS),$(call fuzz_objects_of,$(target)))))
