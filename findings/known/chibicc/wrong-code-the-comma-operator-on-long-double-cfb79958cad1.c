/* NOTE: wrong code: the comma operator on `long double`
 * NOTE: finding cfb79958cad1, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: 0
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 2 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
void f1(void) { printf("%d\n", (0.0L, 0)); }
void f2(void) {
    long double a;
    long double b = a = 1;
    printf("%d\n", b == 1.0L);
}
int main(void) {
    f1();
    f2();
    return 0;
}
