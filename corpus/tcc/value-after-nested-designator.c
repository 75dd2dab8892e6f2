/* NOTE: rejects valid code: too many field init, for a designator, an initializer list, a nested designator, a value after a designator on an array, nested aggregates
 * NOTE: finding 07825ec10fcf, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * TIER: smoke
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: too many field init
 */
int printf(const char *, ...);
struct S1 { int a[2]; };
int main(void) {
    struct S1 a = { .a[0] = 0, 0 };
    return 0;
}
