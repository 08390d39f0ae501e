// A second unit for hello.c, whose sin and printf take the place of the plugin's. See docs/recipes.md.

int vprintf(const char *format, __builtin_va_list arguments);

// Two terms of the series.
double sin(double x) { return x - x * x * x / 6; }

// Prints the first thread's lines only.
int printf(const char *format, ...) {
    if (__nvvm_read_ptx_sreg_tid_x() != 0)
        return 0;
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    int result = vprintf(format, arguments);
    __builtin_va_end(arguments);
    return result;
}
