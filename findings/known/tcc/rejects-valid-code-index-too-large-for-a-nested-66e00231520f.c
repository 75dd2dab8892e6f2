/* NOTE: rejects valid code: index too large, for a nested designator, a value after a designator
 * NOTE: finding 66e00231520f, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: index too large
 */
int main(void) {
    int a[1][2] = { [0][0] = 0, 0 };
    return 0;
}
