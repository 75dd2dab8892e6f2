/* NOTE: wrong code: conversion on floating point, infinity or NaN; division, at -O0
 * NOTE: finding 913aa2e9c3e6, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, non-finite
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", (_Bool)(0 / 0.0));
    return 0;
}
