/* NOTE: crash: case.c, line 5, for an empty initializer, an initializer list on an empty struct, nested aggregates, a struct, at -O0 and -O
 * NOTE: finding 8f30874611a3, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: empty-struct, empty-initializer
 * STDOUT: ""
 * XFAIL: subject=pcc -- crash: case.c, line 11
 */
int printf(const char *, ...);
struct S2 { };
struct S1 { struct S2 a; };
int main(void) {
    struct S1 a = { {} };
    return 0;
}
