/* NOTE: rejects valid code: constant required, for `?:`, a test for zero, constant operands on floating point, at -O0 and -O
 * NOTE: finding 38b812d82e85, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: constant required
 */
int g1 = 0.0 ? 0 : 0;
int main(void) {
    return 0;
}
