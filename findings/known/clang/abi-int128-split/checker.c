int printf(const char *, ...);

void f(long p0, long p1, long p2, long p3, long p4, __int128 p5) {
    if (p5 != (__int128)((unsigned __int128)16LL << 64 | 0x11ULL)) printf("f: p5: expected (__int128)((unsigned __int128)16LL << 64 | 0x11ULL), got %#llx %#llx\n", (unsigned long long)(p5 >> 64), (unsigned long long)p5);
}
