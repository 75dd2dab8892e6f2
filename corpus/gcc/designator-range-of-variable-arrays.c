/* NOTE: rejects valid code: array initialized from non-constant array expression, at every level
 * NOTE: finding fd03d1eb1a3a, in gcc (Debian 12.2.0-14+deb12u1) 12.2.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, designator-range
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: major internal compiler error
 * XFAIL: subject=gcc -- rejects-valid: array initialized from non-constant array expression
 */
int a;
int main(void) {
  int b[][1] = {[0 ... 1] = {a}};
  return 0;
}
