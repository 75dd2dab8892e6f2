/* NOTE: wrong code: the value of an assignment; a short-circuit operator, at -O
 * NOTE: finding c798722e5e28, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 1
 * XFAIL: subject=pcc && level=-O -- line 1 of the output is `-1211697352`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    int a = 1;
    int b;
    a && ((b = 1) && 0);
    printf("%d\n", b);
    return 0;
}
