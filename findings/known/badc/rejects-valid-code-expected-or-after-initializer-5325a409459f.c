/* NOTE: rejects valid code: expected `,` or `}` after initializer (got `==`) [B2020] [syntax], for comparison, constant operands on floating point, at -O0 and -O
 * NOTE: finding 5325a409459f, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: expected `,` or `}` after initializer (got `==`) [B2020] [syntax]
 */
int main(void) {
    int a[1] = { 0.0 == 0 };
    return 0;
}
