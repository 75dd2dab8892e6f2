/* NOTE: crash: major internal compiler error, for a cast to `void` on floating point, at -O0 and -O
 * NOTE: finding b04c66b667f0, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: major internal compiler error
 */
int main(void) {
    (void)0.0;
    return 0;
}
