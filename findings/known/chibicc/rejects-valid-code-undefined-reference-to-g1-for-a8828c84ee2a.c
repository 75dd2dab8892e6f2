/* NOTE: rejects valid code: undefined reference to `g1', for static storage, a tentative definition
 * NOTE: finding a8828c84ee2a, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=chibicc -- rejects-valid: undefined reference to `g1'
 */
int printf(const char *, ...);
int g1;
int g1;
int main(void) {
    printf("%d\n", g1);
    return 0;
}
