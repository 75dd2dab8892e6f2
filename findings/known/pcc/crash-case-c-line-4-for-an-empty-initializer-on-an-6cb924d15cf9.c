/* NOTE: crash: case.c, line 4, for an empty initializer on an empty struct, at -O0 and -O
 * NOTE: finding 6cb924d15cf9, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: empty-struct, empty-initializer
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: case.c, line 10
 */
struct S2 { };
struct S1 { struct S2 a; };
int main(void) {
    struct S1 a = { {} };
    return 0;
}
