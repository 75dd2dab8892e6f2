/* NOTE: crash: exit status 1 with no message, for a nested designator on an anonymous member, a union
 * NOTE: finding 6fdb31e8d1b7, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: anonymous-member, designator
 * STDOUT: ""
 * XFAIL: subject=chibicc -- crash: exit status 1 with no message
 */
struct S1 { union { int a_0; }; };
int main(void) {
    struct S1 a = { .a_0 = 0 };
    return 0;
}
