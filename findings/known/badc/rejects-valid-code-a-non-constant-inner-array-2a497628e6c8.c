/* NOTE: rejects valid code: a non-constant inner array dimension is not supported [B4001] [unsupported], at -O0 and -O
 * NOTE: finding 2a497628e6c8, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: a non-constant inner array dimension is not supported [B4001] [unsupported]
 */
int main(void) {
    int a = 1;
    int b[1][a];
    return 0;
}
