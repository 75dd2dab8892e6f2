/* NOTE: rejects valid code: initializer element is not constant
 * NOTE: finding a3e7df8eddaa, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: initializer element is not constant
 */
int main(void) {
    static int a = 0.0 == 0;
    return 0;
}
