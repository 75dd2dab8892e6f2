/* NOTE: wrong code: an aggregate copy on a struct; `?:`
 * NOTE: finding e99bc2148473, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `-50`, and should be `0`
 */
int printf(const char *, ...);
struct S1 { signed char a; };
int main(void) {
    struct S1 a;
    struct S1 b = { 0 };
    struct S1 c = 0 ? a : b;
    printf("%d\n", c.a);
    return 0;
}
