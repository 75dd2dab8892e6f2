/* NOTE: rejects valid code: constant exceeds 32 bit, for `#if`, constant operands on `long long`, a constant beyond 32 bits
 * NOTE: finding d3ef174a66b0, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: long-long, preprocessor-if
 * STDOUT: 1
 * XFAIL: subject=tcc -- rejects-valid: constant exceeds 32 bit
 */
int printf(const char *, ...);
#if 4294967296LL
#define K1 1
#else
#define K1 0
#endif
int main(void) {
    printf("%d\n", K1);
    return 0;
}
