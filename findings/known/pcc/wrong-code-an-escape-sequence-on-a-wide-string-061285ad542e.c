/* NOTE: wrong code: an escape sequence on a wide string, at -O0 and -O
 * NOTE: finding 061285ad542e, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: wide-string
 * STDOUT: 233
 * XFAIL: subject=pcc -- line 1 of the output is `65535`, and should be `233`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", L"\351"[0]);
    return 0;
}
