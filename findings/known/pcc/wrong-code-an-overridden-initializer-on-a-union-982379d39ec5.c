/* NOTE: wrong code: an overridden initializer on a union, at -O0 and -O
 * NOTE: finding 982379d39ec5, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: -1
 * XFAIL: subject=pcc -- line 1 of the output is `255`, and should be `-1`
 */
int printf(const char *, ...);
union S1 { signed char a; int b; };
int main(void) {
    union S1 a = { 0, .b = -1 };
    printf("%d\n", a.b);
    return 0;
}
