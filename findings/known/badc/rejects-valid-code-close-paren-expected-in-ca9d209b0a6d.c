/* NOTE: rejects valid code: close paren expected in constant expression [B2020] [syntax], for a non-constant initializer list, the comma operator, at -O0 and -O
 * NOTE: finding ca9d209b0a6d, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: close paren expected in constant expression [B2020] [syntax]
 */
int main(void) {
    int a[1] = { (0, 0) };
    return 0;
}
