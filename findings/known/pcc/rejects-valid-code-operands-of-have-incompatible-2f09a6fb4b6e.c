/* NOTE: rejects valid code: operands of = have incompatible types, at -O0 and -O
 * NOTE: finding 2f09a6fb4b6e, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex, dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: operands of = have incompatible types
 */
struct S1 { double _Complex a; int *b; };
int main(void) {
    int a;
    struct S1 b = { 0, &a };
    return 0;
}
