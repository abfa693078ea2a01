// `courant devices`: what --device can choose from.
#include <stdio.h>
#include <stdlib.h>

#include "compiler/commands/commands.h"
#include "runtime/base/wording.h"
#include "runtime/opencl/devices.h"

static void print_device(const DeviceFacts *device, bool is_default) {
    printf("%d  %s%s\n", device->number, device->name, is_default ? "  (the default)" : "");
    printf("   %s, %u compute units, %s of memory, %s\n", device_kind(device), device->units,
           wording_bytes((double)device->memory).text,
           device->has_doubles ? "single and double precision" : "single precision only");
    printf("   %s, driver %s\n", device->platform_name, device->driver);
}

int command_devices(int argc, char **argv) {
    if (argc > 1)
        return usage_error("'courant devices' takes no arguments, but was given '%s'", argv[1]);
    DeviceList list;
    Error error = {0};
    const DeviceFacts *usual = devices_list(&list, &error) ? devices_choose(&list, NULL, &error) : NULL;
    for (int i = 0; usual && i < list.count; i++)
        print_device(&list.items[i], &list.items[i] == usual);
    if (error.status)
        fprintf(stderr, "courant: error: %s\n", error.message);
    else if (list.fault.status)
        fprintf(stderr, "courant: warning: %s\n", list.fault.message);
    free(list.items);
    return (int)error.status;
}
