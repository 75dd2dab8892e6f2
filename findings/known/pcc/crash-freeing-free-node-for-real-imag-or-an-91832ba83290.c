/* NOTE: crash: freeing FREE node, for `__real__`, `__imag__` or an imaginary literal, constant operands, static storage, at -O0 and -O
 * NOTE: finding 91832ba83290, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex, complex-part
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: freeing FREE node
 */
static double _Complex g1[1] = { 0 + 0.0i };
int main(void) {
    return 0;
}
