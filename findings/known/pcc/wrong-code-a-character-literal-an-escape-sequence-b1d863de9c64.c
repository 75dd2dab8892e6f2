/* NOTE: wrong code: a character literal, an escape sequence, at -O0 and -O
 * NOTE: finding b1d863de9c64, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: -1
 * XFAIL: subject=pcc -- line 1 of the output is `4294967295`, and should be `-1`
 */
int printf(const char *, ...);
int main(void) {
    long a = '\377';
    printf("%ld\n", a);
    return 0;
}
