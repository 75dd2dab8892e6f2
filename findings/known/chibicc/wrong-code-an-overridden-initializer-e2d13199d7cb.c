/* NOTE: wrong code: an overridden initializer
 * NOTE: finding e2d13199d7cb, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a[1][2] = { { 0, 1 }, [0] = { 0 } };
    printf("%d\n", a[0][1]);
    return 0;
}
