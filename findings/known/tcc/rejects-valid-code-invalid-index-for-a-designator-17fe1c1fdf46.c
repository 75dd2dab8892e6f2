/* NOTE: rejects valid code: invalid index, for a designator, brace elision
 * NOTE: finding 17fe1c1fdf46, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: invalid index
 */
int main(void) {
    int a[4][2] = { 0, [3] = 0 };
    return 0;
}
