/* NOTE: wrong code: a nested designator on an anonymous member, at -O0 and -O
 * NOTE: finding 0e8af126eec2, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: anonymous-member, designator
 * STDOUT: 0
 * XFAIL: subject=pcc -- line 1 of the output is `1`, and should be `0`
 */
int printf(const char *, ...);
struct S1 { struct { int a_0; int b_0; }; };
int main(void) {
    struct S1 a = { .b_0 = 1 };
    printf("%d\n", a.a_0);
    return 0;
}
