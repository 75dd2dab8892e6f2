/* NOTE: wrong code: a bit-field, a packed struct, a struct, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding 8b965e009ab4, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field, packed
 * STDOUT: -1
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `-1`
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `-1`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; int b; } __attribute__((packed));
int main(void) {
    struct S1 a = { 1, 0 };
    printf("%d\n", a.a);
    return 0;
}
