/* NOTE: wrong code: conversion on `long double`, unsigned
 * NOTE: finding fe8ec5e8db20, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: 4294838608
 * XFAIL: subject=chibicc -- line 1 of the output is `2147483648`, and should be `4294838608`
 */
int printf(const char *, ...);
int main(void) {
    printf("%u\n", (unsigned)4294838608.0L);
    return 0;
}
