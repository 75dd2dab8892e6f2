/* NOTE: rejects valid code: cannot compile this GNU array range designator extension yet, at every level
 * NOTE: finding 937d068b1adc, in clang version 23.1.3
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: designator, designator-range, dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=clang-8 -- rejects-valid: cannot compile this GNU array range designator extension yet
 * XFAIL: subject=clang-10 -- rejects-valid: cannot compile this GNU array range designator extension yet
 * XFAIL: subject=clang-16 -- rejects-valid: cannot compile this GNU array range designator extension yet
 * XFAIL: subject=clang-23 -- rejects-valid: cannot compile this GNU array range designator extension yet
 */
int main(void) {
    volatile int a = 0;
    int b[2] = { [0 ... 1] = 0 + a };
    return 0;
}
