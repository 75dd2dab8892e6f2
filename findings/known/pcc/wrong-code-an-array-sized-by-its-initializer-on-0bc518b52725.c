/* NOTE: wrong code: an array sized by its initializer on `char`, an empty string, at -O0 and -O
 * NOTE: finding 0bc518b52725, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 1
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    signed char a[][1] = { "" };
    printf("%lu\n", sizeof(a));
    return 0;
}
