/* NOTE: rejects valid code: undefined reference to `f2', for `inline`, a static function, at -O0 and -O
 * NOTE: finding 861907b0ff8f, in Portable C Compiler 1.2.0.DEVEL 20220331 for x86_64-pc-linux-gnu
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: inline
 * STDOUT: ""
 * XFAIL: subject=pcc -- rejects-valid: undefined reference to `f2'
 */
static void f2(void);
void f1(void) { f2(); }
static inline void f2(void) {}
int main(void) {
    return 0;
}
