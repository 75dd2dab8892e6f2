/* NOTE: wrong code: an aggregate result, a call on a packed struct; a member of a temporary; static storage, at -O0 and -O
 * NOTE: finding 75af3adac827, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: packed, struct-return
 * STDOUT: 0
 * XFAIL: subject=pcc -- wrong-code: the program ends with signal 11 (SIGSEGV)
 */
int printf(const char *, ...);
struct S1 { int a; } __attribute__((packed));
struct S1 g1;
struct S1 f1(void) { return g1; }
int main(void) {
    printf("%d\n", f1().a);
    return 0;
}
