/* NOTE: ABI mismatch: a call, padding on the stack, at -O0
 * NOTE: finding dce021472e5d, in Debian clang version 14.0.6
 * UNITS: caller.c checker.c
 * FOREIGN: checker.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128
 * STDOUT: done
 * XFAIL: subject=clang-8 -- line 1 of the output is `f: p7: expected (__int128)((unsigned __int128)18LL << 64 | 0x13ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-10 -- line 1 of the output is `f: p7: expected (__int128)((unsigned __int128)18LL << 64 | 0x13ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-16 -- line 1 of the output is `f: p7: expected (__int128)((unsigned __int128)18LL << 64 | 0x13ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-14 -- line 1 of the output is `f: p7: expected (__int128)((unsigned __int128)18LL << 64 | 0x13ULL), got 0 0x1…, and should be `done`
 */
int printf(const char *, ...);

void f(long p0, long p1, long p2, long p3, long p4, long p5, long p6, __int128 p7);
int main(void) {
    f(11L, 12L, 13L, 14L, 15L, 16L, 17L, (__int128)((unsigned __int128)18LL << 64 | 0x13ULL));
    printf("done\n");
    return 0;
}
