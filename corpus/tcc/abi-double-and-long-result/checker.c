struct S1 { double a; long b; };

struct S1 f(void) {
    static struct S1 r0;
    r0.a = 11.5;
    r0.b = 12L;
    return r0;
}
