/* NOTE: rejects valid code: '}' expected (got ","), for a non-constant initializer list, an array sized by its initializer
 * NOTE: finding 229d1bd59f9b, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: '}' expected (got ",")
 */
struct S1 { int a; int b; };
int main(void) {
    struct S1 a = { 0 };
    struct S1 b[] = { a, { 0, 0 } };
    return 0;
}
