/* NOTE: wrong code: division on `long double`, infinity or NaN
 * NOTE: finding 4f17e00f8e58, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double, non-finite
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", 0 / 0.0L != 0 / 0.0L);
    return 0;
}
