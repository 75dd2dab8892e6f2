/* NOTE: wrong code: `if`, `goto`, at -O
 * NOTE: finding 5a13619de5e2, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=pcc && level=-O -- line 1 of the output is `596773848`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a = 0;
    int b = 0;
    int c;
    if (b) goto L4;
    c = 0;
    if (a) goto L4;
L4:
    printf("%d\n", c);
    return 0;
}
