/* NOTE: wrong code: a designator, static storage, an initializer list, an overridden initializer
 * NOTE: finding 1654a7448ae8, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * TIER: smoke
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
struct S1 { int a; };
struct S1 g1 = { 1, .a = 0 };
int main(void) {
    printf("%d\n", g1.a);
    return 0;
}
