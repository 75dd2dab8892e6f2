/* NOTE: wrong code: a short-circuit operator, a test for zero on `_Bool`; conversion, a cast; indirection on a pointer
 * NOTE: finding 890a6e47e607, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 4
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `4`
 */
int printf(const char *, ...);
int main(void) {
    printf("%lu\n", sizeof(1 && (_Bool)*(int *)0));
    return 0;
}
