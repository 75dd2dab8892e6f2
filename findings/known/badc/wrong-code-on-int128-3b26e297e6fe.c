/* NOTE: wrong code: `?:` on `__int128`, at -O0 and -O
 * NOTE: finding 3b26e297e6fe, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128
 * STDOUT: 1
 * XFAIL: subject=badc-0.4.7 -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
int main(void) {
    printf("%d\n", (1 ? (__int128)2147483648 : 0) == (__int128)0x80000000L);
    return 0;
}
