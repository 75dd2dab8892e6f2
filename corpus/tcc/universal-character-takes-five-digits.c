/* NOTE: wrong code: an escape sequence on a wide string, a string; an array
 * NOTE: finding 0a03c75b3550, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: wide-string
 * STDOUT: 20013
 * XFAIL: subject=tcc -- line 1 of the output is `320223`, and should be `20013`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", L"\u4e2df"[0]);
    return 0;
}
