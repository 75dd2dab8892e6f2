/* NOTE: wrong code: `sizeof`; `~`
 * NOTE: finding bfa2359f323c, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 4
 * XFAIL: subject=chibicc -- line 1 of the output is `1`, and should be `4`
 */
int printf(const char *, ...);
int main(void) {
    signed char a;
    printf("%lu\n", sizeof(~a));
    return 0;
}
