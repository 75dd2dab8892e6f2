/* NOTE: wrong code: an aggregate copy on a union; static storage, at -O0, -O1, -O2, -O3, -Os and -O
 * NOTE: finding fb072ee7f7cf, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: 0
 * XFAIL: subject=chibicc -- line 1 of the output is `4210724`, and should be `0`
 */
int printf(const char *, ...);
union S1 { int a; };
union S1 g1;
int main(void) {
    union S1 a = g1;
    printf("%d\n", a.a);
    return 0;
}
