/* NOTE: crash: freeing FREE node, for static storage, an initializer list on floating point, `_Complex`, an array; constant operands; `__real__`, `__imag__` or an imaginary literal, at -O0 and -O
 * NOTE: finding dd0d63e7553f, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex, complex-part
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: freeing FREE node
 */
int printf(const char *, ...);
double _Complex g1[1] = { 0 + 0.0i };
int main(void) {
    return 0;
}
