/* NOTE: rejects valid code: constant integer expected (got `{`) [B3021] [constant-expression], for brace elision, braces around one value, at -O0 and -O
 * NOTE: finding c7a4270c7d47, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: constant integer expected (got `{`) [B3021] [constant-expression]
 */
struct S1 { int a[2]; };
int main(void) {
    struct S1 a = { 0, { 0 } };
    return 0;
}
