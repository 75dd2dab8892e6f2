/* NOTE: wrong code: conversion, a cast on unsigned, a narrow integer, `char`, `short`
 * NOTE: finding d385cc939097, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * TIER: smoke
 * STDOUT: 65535
 * XFAIL: subject=tcc -- line 1 of the output is `-1`, and should be `65535`
 */
int printf(const char *, ...);
int main(void) {
    signed char a = -1;
    printf("%d\n", (unsigned short)a + 0);
    return 0;
}
