int printf(const char *, ...);

void f(long p0, long p1, long p2, long p3, long p4, long p5, long p6, __int128 p7) {
    if (p7 != (__int128)((unsigned __int128)18LL << 64 | 0x13ULL)) printf("f: p7: expected (__int128)((unsigned __int128)18LL << 64 | 0x13ULL), got %#llx %#llx\n", (unsigned long long)(p7 >> 64), (unsigned long long)p7);
}
