/* NOTE: rejects valid code: undefined variable, for a variable-length array, a pointer to an array
 * NOTE: finding 8b14b4160207, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=chibicc -- rejects-valid: undefined variable
 */
void f1(int a, int (*b)[a]) {}
int main(void) {
    return 0;
}
