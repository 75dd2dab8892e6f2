/* NOTE: wrong code: a variable-length array, a pointer to an array, at -O0 and -O
 * NOTE: finding 34eb79b37a8d, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: vla
 * STDOUT: 0
 * XFAIL: subject=pcc -- wrong-code: the program ends with signal 11 (SIGSEGV)
 */
int printf(const char *, ...);
__attribute__((noinline)) void scribble(void) { volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }
void f1(int a, int (*b)[a]) { printf("%d\n", b[1][0]); }
void f2(void) {
    int a = 2;
    int b[2][a];
    b[1][0] = 0;
    f1(2, b);
}
int main(void) {
    scribble(); f2();
    return 0;
}
