/* NOTE: crash: exit status 1 with no message, for static storage on a bit-field, a struct, an unnamed bit-field, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding 6219b406d23f, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: 0
 * XFAIL: subject=chibicc -- crash: exit status 1 with no message
 */
int printf(const char *, ...);
struct S1 { signed int : 0; int b; };
struct S1 g1;
int main(void) {
    printf("%d\n", g1.b);
    return 0;
}
