/* NOTE: wrong code: division, constant operands on infinity or NaN, at -O0 and -O
 * NOTE: finding f14b731dfd13, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, non-finite
 * STDOUT: 1
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", 0 / 0.0 != 0 / 0.0);
    return 0;
}
