/* NOTE: wrong code: an overridden initializer, at -O0 and -O
 * NOTE: finding 469a4009d1be, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator
 * STDOUT: 0
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
int main(void) {
    int a[1][2] = { { 0, 1 }, [0] = { 0 } };
    printf("%d\n", a[0][1]);
    return 0;
}
