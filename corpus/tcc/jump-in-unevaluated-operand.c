/* NOTE: wrong code: a short-circuit operator, a test for zero on a pointer; `&`; `!`
 * NOTE: finding eb1d1b756dc8, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a;
    printf("%d\n", 0 && (!(&a || 0) || 0));
    return 0;
}
