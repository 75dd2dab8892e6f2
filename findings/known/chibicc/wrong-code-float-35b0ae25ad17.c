/* NOTE: wrong code: `float`
 * NOTE: finding 35b0ae25ad17, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", (float)9223372036854775808UL == 9223372036854775808.0f);
    return 0;
}
