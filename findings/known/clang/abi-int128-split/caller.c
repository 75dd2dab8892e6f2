/* NOTE: ABI mismatch: a call, too few registers left on `__int128`, at -O0
 * NOTE: finding f06d4a1348e4, in Debian clang version 14.0.6
 * UNITS: caller.c checker.c
 * FOREIGN: checker.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: int128
 * STDOUT: done
 * XFAIL: subject=clang-8 -- line 1 of the output is `f: p5: expected (__int128)((unsigned __int128)16LL << 64 | 0x11ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-10 -- line 1 of the output is `f: p5: expected (__int128)((unsigned __int128)16LL << 64 | 0x11ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-16 -- line 1 of the output is `f: p5: expected (__int128)((unsigned __int128)16LL << 64 | 0x11ULL), got 0 0x1…, and should be `done`
 * XFAIL: subject=clang-14 -- line 1 of the output is `f: p5: expected (__int128)((unsigned __int128)16LL << 64 | 0x11ULL), got 0 0x1…, and should be `done`
 */
int printf(const char *, ...);

void f(long p0, long p1, long p2, long p3, long p4, __int128 p5);
int main(void) {
    f(11L, 12L, 13L, 14L, 15L, (__int128)((unsigned __int128)16LL << 64 | 0x11ULL));
    printf("done\n");
    return 0;
}
