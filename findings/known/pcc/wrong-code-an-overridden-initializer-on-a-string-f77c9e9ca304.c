/* NOTE: wrong code: an overridden initializer on a string, at -O0 and -O
 * NOTE: finding f77c9e9ca304, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=pcc -- line 1 of the output is `97`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    signed char a[1][2] = { "aa", [0] = { 0 } };
    printf("%d\n", a[0][1]);
    return 0;
}
