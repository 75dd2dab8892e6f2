/* NOTE: wrong code: compound assignment on `_Bool`, at -O0 and -O
 * NOTE: finding 7d1382e12e0f, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bool
 * STDOUT: 1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `255`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    _Bool a = 0;
    a += -1;
    printf("%d\n", a);
    return 0;
}
