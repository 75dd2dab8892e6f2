/* NOTE: crash: stmtfree: usdnodes 3, for a non-constant initializer list, an overridden initializer, at -O0
 * NOTE: finding 246d6ff15e58, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=pcc && level=-O0 -- crash: stmtfree: usdnodes 3
 */
int main(void) {
    int a = 0;
    int b[1] = { a, [0] = 0 };
    return 0;
}
