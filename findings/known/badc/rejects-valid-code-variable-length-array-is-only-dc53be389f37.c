/* NOTE: rejects valid code: variable-length array is only allowed at block scope [B2021] [invalid-declaration], at -O0 and -O
 * NOTE: finding dc53be389f37, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: variable-length array is only allowed at block scope [B2021] [invalid-declaration]
 */
int main(void) {
    int a = 1;
    typedef int T1[a];
    T1 b;
    return 0;
}
