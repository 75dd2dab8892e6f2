/* NOTE: wrong code: a cast on unsigned, `char`, `short`
 * NOTE: finding d385cc939097, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 65535
 * XFAIL: subject=tcc -- line 1 of the output is `-1`, and should be `65535`
 */
int printf(const char *, ...);
int main(void) {
    signed char a = -1;
    printf("%d\n", (int)(unsigned short)a);
    return 0;
}
