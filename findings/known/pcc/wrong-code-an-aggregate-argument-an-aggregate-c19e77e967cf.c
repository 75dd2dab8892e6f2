/* NOTE: wrong code: an aggregate argument, an aggregate result, a member of a temporary on a packed struct, at -O0
 * NOTE: finding c19e77e967cf, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: packed, struct-argument, struct-return
 * STDOUT: 0
 * XFAIL: subject=pcc && level=-O0 -- line 1 of the output is missing, and should be `0`
 */
int printf(const char *, ...);
struct S2 { int a; long b; int c; } __attribute__((packed));
struct S1 { long a; struct S2 b; int c; };
struct S2 f1(struct S1 a) { return a.b; }
int main(void) {
    struct S1 a = { 0 };
    printf("%d\n", f1(a).a);
    return 0;
}
