// The device's vprintf, for ordinary formats: arguments are packed in one buffer, each naturally aligned.

#include <stdio.h>
#include <string.h>

#include "model.h"

#define NEXT(type) (arguments = __builtin_align_up(arguments, sizeof(type)) + sizeof(type), ((const type *)arguments)[-1])

int model_vprintf(const char *format, const char *arguments) {
    int count = 0;
    while (*format) {
        if (*format != '%' || *++format == '%') {
            putchar(*format++);
            continue;
        }
        int length = strspn(format, "-+ #0123456789.hl") + 1;
        char conversion[length + 2];
        snprintf(conversion, sizeof conversion, "%%%s", format);
        format += length;
        count++;
        if (!format[-1] || !strchr("diouxXcspaAeEfFgG", format[-1])) give_up("vprintf: %s is not modelled", conversion);
        if (strchr("aAeEfFgG", format[-1])) printf(conversion, NEXT(double));
        else if (strpbrk(conversion, "lsp")) printf(conversion, NEXT(int64_t));
        else printf(conversion, NEXT(int32_t));
    }
    return count;
}
