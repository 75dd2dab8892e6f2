/* NOTE: wrong code: constant operands on `long double`, a function pointer, at -O0 and -O
 * NOTE: finding 4075ab18acc1, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: 1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int f1(long double a, int b, int c, int d) {
    printf("%d\n", a == 0.0L);
    return 0;
}
int main(void) {
    ((int (*)(long double, int, int, int))f1)(0.0L + 0.0, 0, 0, 0);
    return 0;
}
