/* NOTE: wrong code: `++` or `--`, postfix, the value of an assignment on `_Bool`
 * NOTE: finding 1008e2600a16, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 1
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    _Bool a = 1;
    printf("%d\n", a++);
    return 0;
}
