/* NOTE: wrong code: an escape sequence on a wide string
 * NOTE: finding 1ffc9fa2631d, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: wide-string
 * STDOUT: 128512
 * XFAIL: subject=tcc -- line 1 of the output is `2056207`, and should be `128512`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", L"\U0001f600fx"[0]);
    return 0;
}
