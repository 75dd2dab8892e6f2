/* NOTE: rejects valid code: expected an expression, for a designator, an initializer list, a nested designator, a value after a designator on nested aggregates, a struct, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding 37b5b88fd57a, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: too many field init
 * XFAIL: subject=chibicc -- rejects-valid: expected an expression
 */
int printf(const char *, ...);
struct S2 { int a; int b; };
struct S1 { struct S2 a; };
int main(void) {
    struct S1 a = { .a.a = 0, 0 };
    return 0;
}
