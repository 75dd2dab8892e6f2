/* NOTE: wrong code: the layout of bit-fields, the layout of packed or unnamed bit-fields on a bit-field that is not an `int`, a long integer, a bit-field of 32 bits or more, an unnamed bit-field
 * NOTE: finding 5227b1ad8a5f, in tcc version 0.9.27 (x86_64 Linux)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: bit-field, typed-bit-field, bit-field-layout, packed-bit-field-layout, alignof
 * STDOUT: 4
 * XFAIL: subject=tcc -- line 1 of the output is `8`, and should be `4`
 */
int printf(const char *, ...);
struct S1 { int a; signed long : 64; };
int main(void) {
    printf("%lu\n", _Alignof(struct S1));
    return 0;
}
