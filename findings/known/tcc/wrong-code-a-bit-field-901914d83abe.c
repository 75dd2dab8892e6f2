/* NOTE: wrong code: a bit-field
 * NOTE: finding 901914d83abe, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `-2`, and should be `0`
 */
int printf(const char *, ...);
__attribute__((noinline)) void scribble(void) { volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }
struct S1 { signed int a_0 : 1; signed int b_0 : 2; };
void f1(void) { printf("%d\n", (struct S1){ 0 }.b_0); }
int main(void) {
    scribble(); f1();
    return 0;
}
