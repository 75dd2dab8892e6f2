/* NOTE: wrong code: ordering, constant operands on floating point, at -O0 and -O
 * NOTE: finding 87b5847df191, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: 0
 * XFAIL: subject=pcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", 0 < -1.0);
    return 0;
}
