/* NOTE: wrong code: ordering, constant operands
 * NOTE: finding e9be957cdef5, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
enum { K1 = -1 < 0 };
int main(void) {
    printf("%d\n", K1);
    return 0;
}
