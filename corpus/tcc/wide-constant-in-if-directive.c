/* NOTE: rejects valid code: constant exceeds 32 bit, for `#if` on `long long`, unsigned, a long integer, a constant beyond 32 bits; constant operands
 * NOTE: finding 5a926fc773e4, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: long-long, preprocessor-if
 * STDOUT: 1
 * XFAIL: subject=tcc -- rejects-valid: constant exceeds 32 bit
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
#if 4294967296ULL
#define K1 1
#else
#define K1 0
#endif
int main(void) {
    printf("%d\n", K1);
    return 0;
}
