/* NOTE: ABI mismatch: a call between files, an argument, the stack on an aggregate, at most 16 bytes, at -O0 and -O
 * NOTE: finding 7753b2b3c753, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * UNITS: caller.c checker.c
 * FOREIGN: checker.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: done
 * XFAIL: subject=pcc -- line 1 of the output is `f: p7: expected 18L, got 0`, and should be `done`
 */
int printf(const char *, ...);
struct S1 { int a; };

void f(long p0, long p1, long p2, long p3, long p4, long p5, struct S1 p6, long p7);
int main(void) {
    static struct S1 p6;
    p6.a = 17;
    f(11L, 12L, 13L, 14L, 15L, 16L, p6, 18L);
    printf("done\n");
    return 0;
}
