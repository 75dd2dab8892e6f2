/* NOTE: wrong code: a hexadecimal floating literal
 * NOTE: finding efb33fa00f18, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating, hex-float
 * STDOUT: 1
 * XFAIL: subject=tcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    double a = 0x10000000000000000p-0;
    printf("%d\n", a == 18446744073709551616.0);
    return 0;
}
