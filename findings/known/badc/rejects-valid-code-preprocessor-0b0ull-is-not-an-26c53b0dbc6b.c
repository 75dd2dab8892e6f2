/* NOTE: rejects valid code: preprocessor: `0b0ULL` is not an integer constant in `#if` [B1010] [directive], at -O0 and -O
 * NOTE: finding 26c53b0dbc6b, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: long-long, binary-literal, preprocessor-if
 * STDOUT: 0
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: preprocessor: `0b0ULL` is not an integer constant in `#if` [B1010] [directive]
 */
int printf(const char *, ...);
#if 0b0ULL
#define K1 1
#else
#define K1 0
#endif
int main(void) {
    printf("%d\n", K1);
    return 0;
}
