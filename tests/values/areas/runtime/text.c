// Runs on the device, and on the host with its own C library. Each result is folded into its function's slot.
#define _GNU_SOURCE
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NOTE(x) (*slot = *slot * 31 + (long)(x), slot++)
#define TEST(f) NOTE(!!f(c)), NOTE(!!(f)(c))

static long place(const void *found, const char *in) { return found ? (const char *)found - in : -1; }

static unsigned long digest(const char *bytes, int count) {
    unsigned long sum = 0;
    while (count--) sum = sum * 131 + (unsigned char)*bytes++;
    return sum;
}

static unsigned long digest_and_free(char *text) {
    unsigned long sum = digest(text, strlen(text) + 1);
    free(text);
    return sum;
}

static unsigned draw(unsigned *seed, unsigned limit) { return (*seed = *seed * 1664525 + 1013904223) / 65536 % limit; }

static void draw_text(char *text, unsigned *seed, unsigned limit) {
    for (int i = 0; i < 12; i++) text[i] = "ab\xe9"[draw(seed, 3)];
    text[draw(seed, limit)] = 0;
}

static char *reset(char *to, const char *text) { return strcpy(memset(to, '.', 24), text); }

static void texts(unsigned long *slot, unsigned *seed) {
    char a[12], b[12], to[24], *rest;
    draw_text(a, seed, 10), draw_text(b, seed, 4);
    int c = "ab\xe9z"[draw(seed, 5)], n = draw(seed, 12);
    NOTE(place(strrchr(a, c), a)), NOTE(place(memrchr(a, c, n), a));
    NOTE(strspn(a, b)), NOTE(strcspn(a, b)), NOTE(place(strpbrk(a, b), a));
    NOTE(place(strstr(a, b), a)), NOTE(place(memmem(a, n, b, draw(seed, 4)), a));
    NOTE(place(memccpy(reset(to, ""), a, c, n), to)), NOTE(digest(to, 24));
    NOTE(place(stpcpy(reset(to, ""), a), to)), NOTE(digest(to, 24));
    NOTE(place(stpncpy(reset(to, ""), a, n), to)), NOTE(digest(to, 24));
    NOTE(place(strncat(reset(to, b), a, n), to)), NOTE(digest(to, 24));
    NOTE(digest_and_free(strdup(a))), NOTE(digest_and_free(strndup(a, n)));
    NOTE(place(strtok_r(reset(to, a), b, &rest), to));
    for (int i = 0; i < 4; i++) NOTE(place(strtok_r(0, b, &rest), to));
    NOTE(digest(to, 24));
}

static void characters(unsigned long *slot, int c) {
    TEST(isalnum), TEST(isalpha), TEST(isblank), TEST(iscntrl), TEST(isdigit), TEST(isgraph), TEST(islower);
    TEST(isprint), TEST(ispunct), TEST(isspace), TEST(isupper), TEST(isxdigit), TEST(isascii);
    NOTE(toascii(c)), NOTE((toascii)(c));
    // The C standard does not speak of other negative values.
    if (c >= -1) NOTE(tolower(c)), NOTE((tolower)(c)), NOTE(toupper(c)), NOTE((toupper)(c));
}

KERNEL void probe(unsigned long *out) {
    unsigned seed = 1;
    for (int round = 0; round < 150; round++) texts(out, &seed);
    for (int c = -128; c < 256; c++) characters(out + 32, c);
}
