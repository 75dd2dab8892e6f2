/* NOTE: wrong code: the value of an assignment on a bit-field
 * NOTE: finding b5521479e8c6, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: -1
 * XFAIL: subject=chibicc -- line 1 of the output is `1`, and should be `-1`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; };
int main(void) {
    struct S1 a;
    printf("%ld\n", (long)(a.a = 1));
    return 0;
}
