int printf(const char *, ...);
struct S1 { int a; };

void f(long p0, long p1, long p2, long p3, long p4, long p5, struct S1 p6, long p7) {
    if (p7 != 18L) printf("f: p7: expected 18L, got %ld\n", (long)p7);
}
