/* NOTE: crash: exit status 1 with no message, for an unnamed bit-field
 * NOTE: finding e3b72c4dc60a, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: 0
 * XFAIL: subject=chibicc -- crash: exit status 1 with no message
 */
int printf(const char *, ...);
struct S1 { signed int : 1; int b; };
int main(void) {
    struct S1 a = { 0 };
    printf("%d\n", a.b);
    return 0;
}
