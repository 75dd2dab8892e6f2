/* NOTE: wrong code: a designator, static storage on a bit-field
 * NOTE: finding b620fb4fd4b5, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field, designator
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; int b; };
struct S1 g1 = { .b = 1 };
int main(void) {
    printf("%d\n", g1.b);
    return 0;
}
