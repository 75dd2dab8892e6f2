/* NOTE: rejects valid code: struct/union type expected, for a designator, an initializer list, an overridden initializer, brace elision on an array, nested aggregates, a struct
 * NOTE: finding 9ec48fea6c5f, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: struct/union type expected
 */
int printf(const char *, ...);
struct S1 { int a; int b[2]; };
int main(void) {
    struct S1 a = { 0, 0, .a = 0 };
    return 0;
}
