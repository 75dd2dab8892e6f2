/* NOTE: ABI mismatch: a call between files, an argument, registers nearly used up, the last register on an aggregate, at most 16 bytes, at -O0 and -O
 * NOTE: finding 08f76d1177da, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * UNITS: caller.c checker.c
 * FOREIGN: checker.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: done
 * XFAIL: subject=pcc -- line 1 of the output is `f: p5.a: expected 16L, got 140220577965824`, and should be `done`
 * XFAIL: subject=chibicc -- line 1 of the output is `f: p5.a: expected 16L, got 140542705989376`, and should be `done`
 */
int printf(const char *, ...);
struct S1 { long a; };

void f(long p0, long p1, long p2, long p3, long p4, struct S1 p5);
int main(void) {
    static struct S1 p5;
    p5.a = 16L;
    f(11L, 12L, 13L, 14L, 15L, p5);
    printf("done\n");
    return 0;
}
