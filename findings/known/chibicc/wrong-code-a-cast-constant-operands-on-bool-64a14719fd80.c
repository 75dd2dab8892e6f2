/* NOTE: wrong code: a cast, constant operands on `_Bool`
 * NOTE: finding 64a14719fd80, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `18446744073709551615`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%lu\n", sizeof(char[(_Bool)-1]));
    return 0;
}
