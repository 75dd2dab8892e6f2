/* NOTE: rejects valid code: operands of == have incompatible types, for `?:`, a test for zero on floating point, `_Complex`; `__real__`, `__imag__` or an imaginary literal, at -O0 and -O
 * NOTE: finding 15c184a865ae, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, complex, complex-part
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: operands of == have incompatible types
 */
int printf(const char *, ...);
int main(void) {
    0 + 0.0i ? 0 : 0;
    return 0;
}
