/* NOTE: rejects valid code: incompatible struct types in initializer (declared=struct __int128, init=union S1) [B3022] [invalid-initialize…, at -O0 and -O
 * NOTE: finding 679bfe0325c3, in badc 0.4.7 (gcc-compatible, GNU C 4.3.0)
 * REQUIRES: 32-bit-int, 64-bit-long, 64-bit-pointers, signed-char, little-endian
 * REQUIRES: dynamic-initializer
 * STDOUT: ""
 * XFAIL: subject=badc-0.4.7 -- rejects-valid: incompatible struct types in initializer (declared=struct __int128, init=union S1) [B3022] [invalid-initialize…
 */
union S1 { __int128 a[1]; };
int main(void) {
    union S1 a = { { 0 } };
    union S1 b[1] = { a };
    return 0;
}
