/* NOTE: wrong code: a bit-field, a packed struct, at -O0 and -O
 * NOTE: finding c7f559054d58, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field, packed
 * STDOUT: 0
 * XFAIL: subject=pcc -- line 1 of the output is `165`, and should be `0`
 */
int printf(const char *, ...);
__attribute__((noinline)) void scribble(void) { volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }
struct S1 { signed int a : 31; } __attribute__((packed));
void f1(void) {
    struct S1 a = { 0 };
    printf("%d\n", a.a);
}
int main(void) {
    scribble(); f1();
    return 0;
}
