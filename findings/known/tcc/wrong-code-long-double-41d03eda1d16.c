/* NOTE: wrong code: `long double`
 * NOTE: finding 41d03eda1d16, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: 1
 * XFAIL: subject=tcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    double b = 0;
    printf("%d\n", b - (1.0L + a) == -1.0L);
    return 0;
}
