/* NOTE: rejects valid code: initializer element is not constant, for constant operands, static storage on floating point
 * NOTE: finding 521a7f6676ae, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: initializer element is not constant
 */
int printf(const char *, ...);
int main(void) {
    static int a = !0.0;
    return 0;
}
