#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void halo_message_set(halo_message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}
