/* NOTE: wrong code: conversion, a cast on unsigned
 * NOTE: finding b16d39628d1c, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 4294967295
 * XFAIL: subject=tcc -- line 1 of the output is `-1`, and should be `4294967295`
 */
int printf(const char *, ...);
int main(void) {
    int a = 1;
    printf("%ld\n", (long)((unsigned)(a && 1) * -1));
    return 0;
}
