/* NOTE: rejects valid code: initializer element is not constant, at every level
 * NOTE: finding dbcd5b32cb73, in gcc (Debian 12.2.0-14+deb12u1) 12.2.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool, floating
 * STDOUT: ""
 * XFAIL: subject=tcc -- rejects-valid: invalid number
 * XFAIL: subject=chibicc -- rejects-valid: invalid numeric constant
 * XFAIL: subject=gcc -- rejects-valid: initializer element is not constant
 */
_Bool g1 = 0.0i;
int main(void) { return 0; }
