/* NOTE: rejects valid code: expected ')', for `__typeof__` on a function pointer
 * NOTE: finding 14d89752847b, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: typeof
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: expected ')'
 */
int main(void) {
    __typeof__(int (void)) *a;
    return 0;
}
