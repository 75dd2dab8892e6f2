/* NOTE: rejects valid code: incompatible function pointer types in initializer (declared=`int (*(**)(void))(void)`, init=`int (*(*)(void))…, at -O0 and -O
 * NOTE: finding cb0111d41dc8, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: incompatible function pointer types in initializer (declared=`int (*(**)(void))(void)`, init=`int (*(*)(void))…
 */
int (*f1(void))(void) { return 0; }
typedef int (*T1(void))(void);
int main(void) {
    T1 *a = f1;
    return 0;
}
