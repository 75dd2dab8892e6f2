/* NOTE: rejects valid code: expected an expression, for an empty initializer, an initializer list on a union, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding 8356b074c830, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: empty-initializer
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected an expression
 */
int printf(const char *, ...);
union S1 { int a; };
int main(void) {
    union S1 a = {};
    return 0;
}
