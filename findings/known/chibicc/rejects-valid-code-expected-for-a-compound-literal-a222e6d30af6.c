/* NOTE: rejects valid code: expected ';', for a compound literal, `++` or `--`, postfix
 * NOTE: finding a222e6d30af6, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: compound-literal
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected ';'
 */
int main(void) {
    (int){ 0 }++;
    return 0;
}
