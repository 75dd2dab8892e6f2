/* NOTE: rejects valid code: not a compile-time constant, for static storage, an address constant
 * NOTE: finding b6715d74cf78, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: not a compile-time constant
 */
int g1[1][1];
int *g2 = g1[0];
int main(void) {
    return 0;
}
