//! The probe of each feature that a compiler may lack. `@` stands for a name of the probe's own.
//!
//! A probe asks as little as it can: what goes wrong beyond it is for a campaign to find.

use crate::Feature as F;

pub struct Row {
    pub feature: F,
    pub is_a_choice: bool,
    pub declarations: &'static str,
    /// Returns whether all is as the model has it.
    pub body: &'static str,
}

/// A compiler that accepts this has to get it right.
const fn sure(feature: F, declarations: &'static str, body: &'static str) -> Row {
    Row { feature, is_a_choice: false, declarations, body }
}

/// A compiler may accept this and mean something else by it, or ignore it.
const fn choice(feature: F, declarations: &'static str, body: &'static str) -> Row {
    Row { feature, is_a_choice: true, declarations, body }
}

#[rustfmt::skip]
pub const PROBES: &[Row] = &[
    sure(F::BOOL, "", "_Bool b = 1; return b;"),
    choice(F::LONG_LONG, "", "long long x = 1LL; return sizeof x == 8;"),
    choice(F::INT128, "struct @s { char c; __int128 x; };",
        "unsigned __int128 x = 3; x <<= 100; return (int)(x / 3 >> 100) == 1 && sizeof(struct @s) == 32;"),
    sure(F::BIT_INT, "", "unsigned _BitInt(5) x = 3; return x == 3;"),
    sure(F::ENUM, "enum @e { @a = -1, @b };", "enum @e e = @b; return e == 0;"),
    choice(F::UNSIGNED_ENUM, "enum @e { @a, @b };", "enum @e e = @a; return e - 1 > 0;"),
    choice(F::FLOATING, "",
        "volatile double x = 0.375; volatile float y = 16777215.0f; return sizeof x == 8 && sizeof y == 4 && x * 8 == 3 && y - 16777214 == 1;"),
    choice(F::LONG_DOUBLE, "", "volatile long double x = 0.375L; return sizeof x >= 8 && x * 8 == 3;"),
    choice(F::FLOAT16, "", "volatile _Float16 x = (_Float16)1.5f; volatile double y = 2; x = y; return sizeof x == 2 && x == 2;"),
    choice(F::NON_FINITE, "", "volatile double zero = 0; return 1 / zero > 1e300 && 1 / -zero < 0;"),
    sure(F::COMPLEX, "", "double _Complex z = 2; return (double)z == 2;"),
    choice(F::COMPLEX_PART, "", "double _Complex z = 1.0 + 2.0i; return __real__ z == 1 && __imag__ z == 2;"),
    choice(F::VECTOR, "typedef int @v __attribute__((vector_size(16)));\nstruct @s { char c; @v v; };",
        "@v a = { 1, 2 }; a = a + a; return sizeof a == 16 && a[1] == 4 && (sizeof(char *) != 8 || sizeof(struct @s) == 32);"),
    sure(F::ATOMIC, "_Atomic int @x;", "@x += 2; return @x == 2;"),
    sure(F::RESTRICT, "static int @f(int *restrict p) { return *p; }", "int x = 1; return @f(&x);"),
    sure(F::VLA, "", "int n = 2; int a[n]; a[1] = 1; return a[1];"),
    sure(F::FLEXIBLE_ARRAY, "struct @s { int n; int a[]; };", "return sizeof(struct @s) >= sizeof(int);"),
    sure(F::BIT_FIELD, "struct @s { unsigned a : 3; signed int b : 4; } @x;", "@x.a = 5; return @x.a == 5;"),
    choice(F::TYPED_BIT_FIELD, "struct @s { unsigned char a : 3; signed short b : 9; unsigned long c : 20; } @x;",
        "@x.b = -2; @x.c = 70000; return @x.b == -2 && @x.c == 70000;"),
    choice(F::PLAIN_BIT_FIELD, "struct @s { int a : 3; } @x;", "@x.a = -1; return @x.a < 0;"),
    choice(F::ENUM_BIT_FIELD, "enum @e { @a = -1, @b };\nstruct @s { enum @e e : 15; } @x;", "@x.e = @a; return @x.e < 0;"),
    choice(F::BIT_FIELD_LAYOUT,
        "union @u { struct { unsigned a : 3; unsigned char b : 4; unsigned c : 26; char d; } s; unsigned char x[12]; } @x;\n\
         struct @s { char a; int b : 4; };\nstruct @t { char a : 5; char b : 5; long c : 3; };",
        "@x.s.b = 1; @x.s.c = 1; @x.s.d = 1; \
         return @x.x[0] == 8 && @x.x[4] == 1 && @x.x[8] == 1 && sizeof(struct @s) == 4 && sizeof(struct @t) == sizeof(long);"),
    choice(F::PACKED_BIT_FIELD_LAYOUT,
        "struct @s { char a; int : 0; char b; int : 3; };\nstruct @t { char a : 5; char b : 5; int c : 30; } __attribute__((packed));",
        "int one = 1; return *(char *)&one && sizeof(struct @s) == 6 && sizeof(struct @t) == 5;"),
    sure(F::ANONYMOUS_MEMBER, "struct @s { int a; struct { int b; }; } @x;", "@x.b = 1; return @x.b;"),
    choice(F::EMPTY_STRUCT, "struct @s { };", "return sizeof(struct @s) == 0;"),
    choice(F::PACKED, "struct @s { char a; long b; } __attribute__((packed));", "return sizeof(struct @s) == 1 + sizeof(long);"),
    choice(F::PRAGMA_PACK, "#pragma pack(push, 1)\nstruct @s { char a; long b; };\n#pragma pack(pop)",
        "return sizeof(struct @s) == 1 + sizeof(long);"),
    choice(F::ALIGNAS, "struct @s { char a; _Alignas(64) char b; };\nchar @c = 1; _Alignas(64) char @x = 1;",
        "char *volatile p = &@x; return sizeof(struct @s) == 128 && (size_t)p % 64 == 0;"),
    choice(F::ALIGNED,
        "struct @s { char a; char b __attribute__((aligned(32))); };\nstruct @t { char a; } __attribute__((aligned(32)));",
        "return sizeof(struct @s) == 64 && sizeof(struct @t) == 32;"),
    choice(F::OVER_ALIGNED_LOCAL,
        "static int @f(int depth) { _Alignas(64) char x = 1; char *volatile p = &x; return (size_t)p % 64 == 0 && (!depth || @f(depth - 1) + x == 2); }\n\
         static int @g(void) { volatile char a[16]; a[0] = 0; return @f(2) + a[0]; }\n\
         static int @h(void) { volatile char a[32]; a[0] = 0; return @f(2) + @g() + a[0]; }",
        "return @f(2) && @g() && @h() == 2;"),
    choice(F::ALIGNOF, "struct @s { char c; long x; };", "return _Alignof(long) == sizeof(struct @s) - sizeof(long);"),
    sure(F::OFFSETOF, "#include <stddef.h>\nstruct @s { char a, b; };", "return offsetof(struct @s, b) > 0;"),
    sure(F::TYPEOF, "", "__typeof__(1) x = 1; __typeof__(int) y = x; return y;"),
    sure(F::STRUCT_ARGUMENT, "struct @s { int a[3]; } @x;\nstatic int @f(struct @s s) { return s.a[2]; }", "@x.a[2] = 1; return @f(@x);"),
    sure(F::STRUCT_RETURN, "struct @s { int a[3]; } @x, @y;\nstatic struct @s @f(void) { return @x; }",
        "@x.a[2] = 1; @y = @f(); return @y.a[2];"),
    sure(F::VARARGS,
        "#include <stdarg.h>\nstatic int @f(int n, ...) { va_list ap; va_start(ap, n); n = va_arg(ap, int); va_end(ap); return n; }",
        "return @f(0, 1);"),
    sure(F::OLD_STYLE, "static int @f(a) int a; { return a; }", "return @f(1);"),
    sure(F::INLINE, "static inline int @f(void) { return 1; }", "return @f();"),
    sure(F::NOINLINE, "__attribute__((noinline)) static int @f(void) { return 1; }", "return @f();"),
    choice(F::CLEANUP, "static int @x;\nstatic void @f(int *p) { @x = *p; }", "{ int a __attribute__((cleanup(@f))) = 1; } return @x;"),
    sure(F::SEPARATE_UNIT, "int elsewhere(void);", "return elsewhere();"),
    sure(F::MIXED_DECLARATIONS, "", "int a; a = 1; int b = a; return b;"),
    sure(F::FOR_DECLARATION, "", "int a = 0; for (int i = 0; i < 1; i++) a = 1; return a;"),
    sure(F::DESIGNATOR, "struct @s { int a, b; } @x = { .b = 1 };\nint @y[2] = { [1] = 1 };", "return @x.b && @y[1];"),
    sure(F::DESIGNATOR_RANGE, "int @x[3] = { [1 ... 2] = 1 };", "return @x[2];"),
    sure(F::DYNAMIC_INITIALIZER, "int @x = 1;", "int a[1] = { @x }; return a[0];"),
    sure(F::EMPTY_INITIALIZER, "int @x[2] = {};", "return @x[1] == 0;"),
    sure(F::COMPOUND_LITERAL, "struct @s { int a; };", "struct @s s; s = (struct @s){ 1 }; return s.a;"),
    choice(F::WIDE_STRING, "int @x[] = L\"a\";", "return sizeof L\"a\" == 8 && sizeof @x == 8 && L\"\\u03b1\"[0] == 0x3b1;"),
    choice(F::UNICODE_STRING, "unsigned short @x[] = u\"a\";\nunsigned @y[] = U\"a\";\nchar @z[] = u8\"a\";",
        "return sizeof @x == 4 && sizeof @y == 8 && u\"\\u03b1\"[0] == 0x3b1;"),
    sure(F::BINARY_LITERAL, "", "return 0b10 == 2;"),
    sure(F::DIGIT_SEPARATOR, "", "return 1'000 == 1000;"),
    sure(F::HEX_FLOAT, "", "return 0x3p-1 == 1.5;"),
    sure(F::VARIADIC_MACRO, "#define @m(...) __VA_ARGS__", "return @m(1);"),
    sure(F::GENERIC, "", "return _Generic(1, int: 1, default: 0);"),
    sure(F::STATIC_ASSERT, "_Static_assert(1, \"\");", "return 1;"),
    choice(F::PREPROCESSOR_IF, "#if 0xffffffffffffffffULL + 1ULL == 0ULL && 1LL << 40 != 0LL\n#define @m 1\n#else\n#define @m 0\n#endif", "return @m;"),
    sure(F::STATEMENT_EXPRESSION, "", "return ({ int a = 1; a; });"),
    sure(F::ELVIS, "", "int a = 0; return a ?: 1;"),
    sure(F::CASE_RANGE, "", "int a = 2; switch (a) { case 1 ... 3: return 1; } return 0;"),
    sure(F::COMPUTED_GOTO, "", "static void *to[] = { &&one }; goto *to[0]; one: return 1;"),
    choice(F::LIBRARY_CALL,
        "void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);\n\
         int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *), abs(int);\n\
         char *strcpy(char *, const char *), *strchr(const char *, int);\nsize_t strlen(const char *);\nvolatile int @n = 1;",
        "char a[2], b[2]; memset(a, 0, 2); memcpy(a, \"a\", @n); memmove(b, a, @n); strcpy(b, a); \
         return strlen(a) == 1 && !memcmp(a, b, @n) && !strcmp(a, b) && strchr(a, 'a' * @n) && abs(-@n) == 1;"),
    choice(F::WIDE_ABS, "long labs(long);\nlong long llabs(long long);\nvolatile int @n = 1;", "return labs(-@n) == 1 && llabs(-@n) == 1;"),
    sure(F::OVERFLOW_BUILTIN, "", "int a; return !__builtin_add_overflow(1, 2, &a) && !__builtin_sub_overflow(1, 2, &a) && !__builtin_mul_overflow(1, 2, &a);"),
    sure(F::BIT_BUILTIN, "volatile unsigned @x = 2;",
        "return __builtin_popcount(@x) + __builtin_parity(@x) + __builtin_ctz(@x) + __builtin_ffs(@x) == 5 && __builtin_clz(@x) \
         && __builtin_popcountl(@x) + __builtin_parityl(@x) + __builtin_ctzl(@x) + __builtin_ffsl(@x) == 5 && __builtin_clzl(@x) \
         && __builtin_popcountll(@x) + __builtin_parityll(@x) + __builtin_ctzll(@x) + __builtin_ffsll(@x) == 5 && __builtin_clzll(@x);"),
    sure(F::BYTE_SWAP, "volatile unsigned @x = 1;", "return __builtin_bswap16(@x) == 256 && __builtin_bswap32(@x) && __builtin_bswap64(@x);"),
    sure(F::EXPECT, "", "return __builtin_expect(1, 1) != 0;"),
    sure(F::TEMPORARY_ARRAY, "struct @s { int a[2]; } @x = { { 0, 1 } };\nstatic struct @s @f(void) { return @x; }", "return @f().a[1];"),
    choice(F::SETJMP, "#include <setjmp.h>\nstatic jmp_buf @j;", "if (setjmp(@j) == 0) longjmp(@j, 1); return 1;"),
];
