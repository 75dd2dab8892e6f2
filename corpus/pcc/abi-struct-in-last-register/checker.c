int printf(const char *, ...);
struct S1 { long a; };

void f(long p0, long p1, long p2, long p3, long p4, struct S1 p5) {
    if (p5.a != 16L) printf("f: p5.a: expected 16L, got %ld\n", (long)p5.a);
}
