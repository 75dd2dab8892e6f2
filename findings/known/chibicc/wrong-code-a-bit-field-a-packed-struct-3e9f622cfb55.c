/* NOTE: wrong code: a bit-field, a packed struct
 * NOTE: finding 3e9f622cfb55, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field, packed
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `-1`, and should be `0`
 */
int printf(const char *, ...);
struct S1 { signed int a : 1; int b; } __attribute__((packed));
int main(void) {
    struct S1 a = { 0, 1 };
    printf("%d\n", a.a);
    return 0;
}
