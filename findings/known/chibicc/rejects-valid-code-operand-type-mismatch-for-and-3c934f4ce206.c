/* NOTE: rejects valid code: operand type mismatch for `and', for a bit-field of 32 bits or more
 * NOTE: finding 3c934f4ce206, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: operand type mismatch for `and'
 */
struct S1 { signed int a : 32; };
int main(void) {
    struct S1 a = { 0 };
    return 0;
}
