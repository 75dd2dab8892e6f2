/* NOTE: wrong code: an initializer list on a bit-field, a struct
 * NOTE: finding fcc35e60d496, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field
 * STDOUT: 0
 * XFAIL: subject=tcc -- line 1 of the output is `-91`, and should be `0`
 */
int printf(const char *, ...);
void scribble(void) { volatile char junk[1024]; static int i; for (i = 0; i < 1024; i++) junk[i] = -91; }
struct S1 { signed int a : 1; _Bool b; };
void f1(void) {
    struct S1 a = { 0 };
    printf("%d\n", a.b);
}
int main(void) {
    scribble(); f1();
    return 0;
}
