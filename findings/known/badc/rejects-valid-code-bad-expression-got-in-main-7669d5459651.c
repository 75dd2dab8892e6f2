/* NOTE: rejects valid code: bad expression: got `[` (in main) [B2020] [syntax], for a non-constant initializer list, a nested designator, a value after a designator, at -O0 and -O
 * NOTE: finding 7669d5459651, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: bad expression: got `[` (in main) [B2020] [syntax]
 */
struct S1 { int a; int b; };
int main(void) {
    int a = 0;
    struct S1 b[3] = { [0].a = a, 0, [2] = { 0 } };
    return 0;
}
