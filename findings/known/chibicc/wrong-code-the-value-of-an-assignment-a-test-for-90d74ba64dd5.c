/* NOTE: wrong code: the value of an assignment, a test for zero on `long double`
 * NOTE: finding 90d74ba64dd5, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    long double a;
    if (a = 1) printf("%d\n", 0);
    return 0;
}
