/* NOTE: wrong code: comparison, ordering, constant operands, a computed array bound, at -O0
 * NOTE: finding 89b952f0e3b6, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `2`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%lu\n", sizeof(char[(0 < -1) + 1]));
    return 0;
}
