/* NOTE: rejects valid code: invalid numeric constant: unexpected `e` after the number [B1012] [invalid-token], at -O0 and -O
 * NOTE: finding 9280779c1c84, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: invalid numeric constant: unexpected `e` after the number [B1012] [invalid-token]
 */
int main(void) {
    int a = 00e-1;
    return 0;
}
