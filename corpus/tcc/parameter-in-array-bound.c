/* NOTE: rejects valid code: 'a' undeclared, for a variable-length array, a pointer, a pointer to an array, an array
 * NOTE: finding c3683ba5864c, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: 'a' undeclared
 * XFAIL: subject=chibicc -- rejects-valid: undefined variable
 */
int printf(const char *, ...);
void f1(int a, int (*b)[a]) {}
int main(void) {
    return 0;
}
