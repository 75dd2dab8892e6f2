/* NOTE: rejects valid code: expected an expression, for a nested designator, a value after a designator
 * NOTE: finding 2e068f8feab1, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected an expression
 */
struct S1 { int a_0; int b_0; };
int main(void) {
    struct S1 a[1] = { [0].a_0 = 0, 0 };
    return 0;
}
