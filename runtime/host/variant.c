#include <stddef.h>

#include "runtime/base/processor.h"
#include "runtime/host/host.h"

const CourantModel *host_choose_variant(const CourantProgram *program, const Plan *plan, Error *error) {
    const int level = processor_level();
    for (int32_t i = 0; i < program->variant_count; i++)
        if (program->variants[i].level <= level &&
            program->variants[i].model->uses_opencl == host_uses_opencl(plan))
            return program->variants[i].model;
    const ProcessorLevel *needed = &processor_levels[program->variants[program->variant_count - 1].level];
    fail(error, STATUS_RUN_FAILED,
         "this was built for processors with %s (%s), and this one is %s; build it again with --cpu %s",
         needed->brings, needed->name, processor_levels[level].name, processor_levels[level].name);
    return NULL;
}
