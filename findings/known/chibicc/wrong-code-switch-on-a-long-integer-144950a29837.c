/* NOTE: wrong code: `switch` on a long integer
 * NOTE: finding 144950a29837, in build fdf35780
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: ""
 * XFAIL: subject=chibicc -- line 1 of the output is `0`, and should be missing
 */
int printf(const char *, ...);
int main(void) {
    switch (-1L) {
    case 4294967295U:
        printf("%d\n", 0);
    }
    return 0;
}
