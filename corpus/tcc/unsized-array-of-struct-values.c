/* NOTE: rejects valid code: index too large, for a non-constant initializer list, an initializer list, an array sized by its initializer on an array, nested aggregates, a struct; an aggregate copy
 * NOTE: finding 7b0ff34e1108, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: index too large
 */
int printf(const char *, ...);
struct S1 { int a; int b; };
int main(void) {
    struct S1 a = { 0 };
    struct S1 b[] = { a, a };
    return 0;
}
