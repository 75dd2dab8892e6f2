/* NOTE: rejects valid code: expected '}', for an initializer list on a bit-field, an array, nested aggregates, a struct, an unnamed bit-field, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding 8ca4eb490cde, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected '}'
 */
int printf(const char *, ...);
struct S1 { signed int : 0; int b[2]; };
int main(void) {
    struct S1 a = { { 0, 0 } };
    return 0;
}
