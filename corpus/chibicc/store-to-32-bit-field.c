/* NOTE: rejects valid code: operand type mismatch for `and', for static storage on a bit-field, a bit-field of 32 bits or more, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding db3d14e9d134, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: operand type mismatch for `and'
 */
int printf(const char *, ...);
struct S1 { signed int a_1 : 32; };
struct S1 g1;
int main(void) {
    g1.a_1 = 0;
    return 0;
}
