/* NOTE: wrong code: `_Bool`, `char`, at -O0 and -O
 * NOTE: finding 8a85cbee5444, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: -1
 * XFAIL: subject=pcc -- line 1 of the output is `255`, and should be `-1`
 */
int printf(const char *, ...);
int main(void) {
    signed char a = -1;
    printf("%d\n", a ?: (_Bool)0);
    return 0;
}
