/* NOTE: wrong code: `_Bool`, a bit-field
 * NOTE: finding ba4c795710ec, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool, bit-field
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `-1`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { _Bool a : 1; };
int main(void) {
    struct S1 a = { 1 };
    printf("%d\n", a.a);
    return 0;
}
