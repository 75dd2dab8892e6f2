/* NOTE: wrong code: the value of an assignment on `char`
 * NOTE: finding 9a2280669ae7, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: -128
 * XFAIL: subject=chibicc -- line 1 of the output is `128`, and should be `-128`
 */
int printf(const char *, ...);
int main(void) {
    signed char a = 2;
    printf("%d\n", a <<= 6);
    return 0;
}
