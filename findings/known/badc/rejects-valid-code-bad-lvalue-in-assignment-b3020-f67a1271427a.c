/* NOTE: rejects valid code: bad lvalue in assignment [B3020] [invalid-operands], for a compound literal, at -O0 and -O
 * NOTE: finding f67a1271427a, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: compound-literal
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: bad lvalue in assignment [B3020] [invalid-operands]
 */
int main(void) {
    (int){ 0 } = 0;
    return 0;
}
