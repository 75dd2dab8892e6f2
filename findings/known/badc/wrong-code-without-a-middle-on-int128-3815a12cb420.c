/* NOTE: wrong code: `?:` without a middle on `__int128`, at -O0 and -O
 * NOTE: finding 3815a12cb420, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128, elvis
 * STDOUT: 1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", ((__int128)1 ?: 0) == (__int128)0x1);
    return 0;
}
