/* NOTE: crash: case.c, line 3, for a designator range, at -O0 and -O
 * NOTE: finding a4cb07a99e07, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, designator-range
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: case.c, line 9
 */
struct S1 { int a; };
int main(void) {
    struct S1 a[2] = { [0 ... 1] = { 0 } };
    return 0;
}
