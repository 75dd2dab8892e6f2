/* NOTE: rejects valid code: expected '}', for an overridden initializer on a union
 * NOTE: finding 74504e2f03f3, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected '}'
 */
union S1 { int a; };
int main(void) {
    union S1 a = { 0, .a = 0 };
    return 0;
}
