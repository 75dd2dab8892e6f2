/* NOTE: rejects valid code: array indexing non-array, for a designator, an initializer list, a nested designator on an anonymous member, an array, nested aggregates, a struct, at -O0 and -O
 * NOTE: finding 93a26cbcb3d9, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: anonymous-member, designator
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: array indexing non-array
 */
int printf(const char *, ...);
struct S1 { struct { int a_0[1]; }; };
int main(void) {
    struct S1 a = { .a_0[0] = 0 };
    return 0;
}
