/* NOTE: rejects valid code: cannot recover from earlier errors: goodbye!, at -O0 and -O
 * NOTE: finding 563a9368d9d1, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: static-assert
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: cannot recover from earlier errors: goodbye!
 */
int main(void) {
    _Static_assert(sizeof(int) < -1, "");
    return 0;
}
