/* NOTE: wrong code: `__real__`, `__imag__` or an imaginary literal, at -O0 and -O
 * NOTE: finding e3c1414a9394, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex, complex-part
 * STDOUT: 1
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    double _Complex a[2] = { 0, 1 };
    printf("%d\n", a[0] == 0.0);
    return 0;
}
