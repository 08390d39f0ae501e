// The device's vprintf. It finds the arguments with a parser of its own, which knows less than C's and stops at 32,
// and the driver formats them later with the host's C library. Where the two disagree a card prints stale bytes; the
// model prints "<garbage>" and the rest of the format as it is.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

enum { MOST_ARGUMENTS = 32 };

#define DIGITS "0123456789"
#define REALS "aAeEfFgG"

// Arguments are packed in one buffer, each aligned to its size.
#define NEXT(type) (arguments = __builtin_align_up(arguments, sizeof(type)) + sizeof(type), ((const type *)arguments)[-1])
#define PRINT(value) (has_star ? printf(directive, width, value) : printf(directive, value))

int model_vprintf(const char *format, const char *arguments) {
    if (!format) return -1;
    int count = 0;
    bool is_garbled = false;
    while (*format) {
        if (*format != '%' || format[1] == '%') {
            if (!is_garbled) putchar(*format);
            format += *format == '%' ? 2 : 1;
            continue;
        }
        const char *start = format++;
        format += strspn(format, "-+ #0");
        bool has_star = *format == '*';
        format += has_star ? 1 : strspn(format, DIGITS);
        if (*format == '.') format += 1 + strspn(format + 1, DIGITS);
        bool is_long = *format == 'l';
        format += is_long ? 1 + (format[1] == 'l') : *format == 'h';
        if (*format == 'n') abort();

        bool is_known = *format && strchr("diouxXcsp" REALS, *format);
        if (!is_known || count + has_star + 1 > MOST_ARGUMENTS) {
            if (!is_garbled) printf("<garbage>%s", start);
            if (is_known) break;
            is_garbled = true;
            continue;
        }
        char conversion = *format++;
        count += has_star + 1;
        if (is_garbled) continue;

        char *directive = strndup(start, format - start);
        int width = has_star ? NEXT(int32_t) : 0;
        if (conversion == 's') {
            // The device copies a string up to its NUL, whatever the precision.
            const char *text = NEXT(char *);
            char *copy = text ? strdup(text) : nullptr;
            PRINT(copy);
            free(copy);
        } else if (strchr(REALS, conversion)) PRINT(NEXT(double));
        else if (is_long || conversion == 'p') PRINT(NEXT(int64_t));
        else PRINT(NEXT(int32_t));
        free(directive);
    }
    return count;
}
