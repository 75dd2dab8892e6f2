/* NOTE: rejects valid code: not a compile-time constant, for static storage on an array, nested aggregates; an address constant on a pointer, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding f604fbcf22a5, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: not a compile-time constant
 */
int printf(const char *, ...);
int g1[1][1];
int *g2 = g1[0];
int main(void) {
    return 0;
}
