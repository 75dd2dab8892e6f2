/* NOTE: rejects valid code: constant integer expected (got identifier `a`) [B3021] [constant-expression], for a variable-length array, a pointer to an array, at -O0 and -O
 * NOTE: finding 19c478778f25, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: constant integer expected (got identifier `a`) [B3021] [constant-expression]
 */
int main(void) {
    int a = 1;
    int (*b)[a];
    return 0;
}
