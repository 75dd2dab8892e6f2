/* NOTE: wrong code: `?:` without a middle on `long double`, at -O
 * NOTE: finding 7a7713eb7414, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, long-double, elvis
 * STDOUT: 1
 * XFAIL: subject=pcc && level=-O -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", (1.0L ?: 0) == 1.0L);
    return 0;
}
