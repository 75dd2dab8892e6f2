/* NOTE: wrong code: `_Alignas` on a packed struct
 * NOTE: finding 53ed4d86baac, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: packed, alignas
 * STDOUT: 4
 * XFAIL: subject=chibicc -- line 1 of the output is `1`, and should be `4`
 */
int printf(const char *, ...);
struct S1 { _Alignas(4) int a; } __attribute__((packed));
int main(void) {
    printf("%lu\n", _Alignof(struct S1));
    return 0;
}
