/* NOTE: rejects valid code: duplicate type in _Generic, for `_Generic` on `long long`, at -O0 and -O
 * NOTE: finding 4dd92f40532b, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: long-long, generic
 * STDOUT: 0
 * XFAIL: subject=pcc -- rejects-valid: duplicate type in _Generic
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", _Generic(0, long: 0, long long: 0, default: 0));
    return 0;
}
