/* NOTE: rejects valid code: empty case range specified, for a case range, `switch` on unsigned, at -O0
 * NOTE: finding 2d6f418d8c26, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: case-range
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: empty case range specified
 */
int printf(const char *, ...);
int main(void) {
    switch (0U) {
    case 0 ... -1:;
    }
    return 0;
}
