/* NOTE: wrong code: conversion, static storage on `_Bool`, at -O0
 * NOTE: finding d0e2f09550c3, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * TIER: smoke
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `-1`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    static _Bool a = -1;
    printf("%d\n", a);
    return 0;
}
