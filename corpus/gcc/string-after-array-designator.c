/* NOTE: rejects valid code: excess elements in struct initializer, at every level
 * NOTE: finding 16a212c88beb, in gcc (Debian 12.2.0-14+deb12u1) 12.2.0
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: ""
 * XFAIL: subject=gcc -- rejects-valid: excess elements in struct initializer
 */
int main(void) {
  struct {
    int a[2];
    char b[1];
    int c;
  } a = {.a[1] = 0, "", 0};
  return 0;
}
