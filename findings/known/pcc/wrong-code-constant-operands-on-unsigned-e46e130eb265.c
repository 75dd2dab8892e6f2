/* NOTE: wrong code: constant operands on unsigned, at -O0 and -O
 * NOTE: finding e46e130eb265, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 2147483647
 * XFAIL: subject=pcc -- line 1 of the output is `4294967295`, and should be `2147483647`
 */
int printf(const char *, ...);
int main(void) {
    printf("%u\n", -1 / 2U);
    return 0;
}
