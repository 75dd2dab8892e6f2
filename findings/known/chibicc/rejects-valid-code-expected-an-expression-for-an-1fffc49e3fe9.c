/* NOTE: rejects valid code: expected an expression, for an empty initializer on a union
 * NOTE: finding 1fffc49e3fe9, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: empty-initializer
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected an expression
 */
union S1 { int a; };
int main(void) {
    union S1 a = {};
    return 0;
}
