/* NOTE: ABI mismatch: a call between files, a result on floating point, an aggregate, at most 16 bytes, over 8 bytes, an integer and a floating word
 * NOTE: finding 3ea622f2ed7d, in tcc version 0.9.27 (x86_64 Linux)
 * UNITS: caller.c checker.c
 * FOREIGN: checker.c
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: floating
 * STDOUT: done
 * XFAIL: subject=tcc -- line 1 of the output is `f: r0.a: expected 11.5, got 0.000`, and should be `done`
 */
int printf(const char *, ...);
struct S1 { double a; long b; };

struct S1 f(void);
int main(void) {
    struct S1 r0;
    r0 = f();
    if (r0.a != 11.5) printf("f: r0.a: expected 11.5, got %.3f\n", (double)r0.a);
    if (r0.b != 12L) printf("f: r0.b: expected 12L, got %ld\n", (long)r0.b);
    printf("done\n");
    return 0;
}
