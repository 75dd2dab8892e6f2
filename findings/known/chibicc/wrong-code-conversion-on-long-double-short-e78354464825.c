/* NOTE: wrong code: conversion on `long double`, `short`
 * NOTE: finding e78354464825, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: -1
 * XFAIL: subject=chibicc -- line 1 of the output is `255`, and should be `-1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", (short)-1.0L);
    return 0;
}
