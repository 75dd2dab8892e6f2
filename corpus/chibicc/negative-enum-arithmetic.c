/* NOTE: wrong code: an enum; conversion, at -O0
 * NOTE: finding 9a18f7e01dd8, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: enum
 * STDOUT: -1
 * XFAIL: subject=chibicc -- line 1 of the output is `4294967295`, and should be `-1`
 */
int printf(const char *, ...);
enum E1 { E1a = -22, E1b };
int main(void) {
    enum E1 a = -1;
    printf("%ld\n", (long)(a + 0));
    return 0;
}
