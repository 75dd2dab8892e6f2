/* NOTE: wrong code: division, a test for zero on infinity or NaN
 * NOTE: finding f325614ce353, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, non-finite
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    if (0 / 0.0) printf("%d\n", 0);
    return 0;
}
