/* NOTE: wrong code: unary `-`, `i[a]`, at -O0 and -O
 * NOTE: finding 67bb71ef93fb, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: -1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `1`, and should be `-1`
 */
int printf(const char *, ...);
int main(void) {
    int a[1] = { 1 };
    printf("%d\n", -0[a]);
    return 0;
}
