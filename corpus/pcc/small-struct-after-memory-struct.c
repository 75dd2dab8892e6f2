/* NOTE: wrong code: an aggregate argument, a call on an array, nested aggregates, a struct; static storage, at -O0 and -O
 * NOTE: finding ebd7db799e0a, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: struct-argument
 * STDOUT: 1
 * XFAIL: subject=pcc -- line 1 of the output is `0`, and should be `1`
 */
int printf(const char *, ...);
struct S1 { int a; int b[4]; };
struct S1 g1;
struct S2 { int a; };
void f1(int a, struct S1 b, int c, int d, struct S2 e) { printf("%d\n", e.a); }
int main(void) {
    struct S2 a = { 1 };
    f1(0, g1, 0, 0, a);
    return 0;
}
