/* NOTE: wrong code: an overflow builtin on unsigned, a long integer, at -O0 and -O
 * NOTE: finding df5eb0279a06, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: overflow-builtin
 * STDOUT: 1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    unsigned long a;
    printf("%d\n", __builtin_sub_overflow(-1, 0, &a));
    return 0;
}
