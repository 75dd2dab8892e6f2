/* NOTE: wrong code: a non-constant initializer list, an overridden initializer, an array sized by its initializer, at -O0 and -O
 * NOTE: finding 0e5238de2105, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, dynamic-initializer
 * STDOUT: 4
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `8`, and should be `4`
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    int b[] = { 0, [0] = a };
    printf("%lu\n", sizeof(b));
    return 0;
}
