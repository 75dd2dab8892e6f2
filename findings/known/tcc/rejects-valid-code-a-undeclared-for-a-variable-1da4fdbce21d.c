/* NOTE: rejects valid code: 'a' undeclared, for a variable-length array, a pointer to an array
 * NOTE: finding 1da4fdbce21d, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: 'a' undeclared
 */
void f1(int a, int (*b)[a]) {}
int main(void) {
    return 0;
}
