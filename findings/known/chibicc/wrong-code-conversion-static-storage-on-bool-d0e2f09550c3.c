/* NOTE: wrong code: conversion, static storage on `_Bool`
 * NOTE: finding d0e2f09550c3, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `-1`, and should be `1`
 */
int printf(const char *, ...);
_Bool g1 = -1;
int main(void) {
    printf("%d\n", g1);
    return 0;
}
