//! The features of C programs. What has no name here, such as `int`, `+` and `=`, is plain.

use crate::{Feature, FeatureSet};

crate::feature::vocabulary! { crate::feature::C_BASE;
    // Those that compilers most often lack come first: a low number takes one byte in a case id.
    BOOL "bool" Type C99 "`_Bool`";
    LONG_LONG "long-long" Type C99 "`long long`";
    INT128 "int128" Type Gnu "`__int128`";
    BIT_INT "bit-int" Type C23 "`_BitInt`";
    ENUM "enum" Type C89 "an enum";
    UNSIGNED_ENUM "unsigned-enum" Type C89 "an enum with no negative value";
    FLOATING "floating" Type C89 "floating point";
    LONG_DOUBLE "long-double" Type C89 "`long double`";
    FLOAT16 "float16" Type C23 "`_Float16`";
    NON_FINITE "non-finite" Type C99 "infinity or NaN";
    COMPLEX "complex" Type C99 "`_Complex`";
    VECTOR "vector" Type Gnu "a vector";
    ATOMIC "atomic" Type C11 "`_Atomic`";
    RESTRICT "restrict" Type C99 "`restrict`";
    VLA "vla" Type C99 "a variable-length array";
    FLEXIBLE_ARRAY "flexible-array" Type C99 "a flexible array member";
    BIT_FIELD "bit-field" Type C89 "a bit-field";
    TYPED_BIT_FIELD "typed-bit-field" Type Gnu "a bit-field that is not an `int`";
    PLAIN_BIT_FIELD "plain-bit-field" Type C89 "a plain `int` bit-field";
    ENUM_BIT_FIELD "enum-bit-field" Type Gnu "an enum bit-field";
    BIT_FIELD_LAYOUT "bit-field-layout" Construct C89 "the layout of bit-fields";
    PACKED_BIT_FIELD_LAYOUT "packed-bit-field-layout" Construct Gnu "the layout of packed or unnamed bit-fields";
    ANONYMOUS_MEMBER "anonymous-member" Type C11 "an anonymous member";
    EMPTY_STRUCT "empty-struct" Type Gnu "an empty struct";
    PACKED "packed" Type Gnu "a packed struct";
    PRAGMA_PACK "pragma-pack" Type Gnu "`#pragma pack`";
    ALIGNAS "alignas" Construct C11 "`_Alignas`";
    ALIGNED "aligned" Construct Gnu "the `aligned` attribute";
    OVER_ALIGNED_LOCAL "over-aligned-local" Construct C11 "an over-aligned local";
    ALIGNOF "alignof" Construct C11 "`_Alignof`";
    OFFSETOF "offsetof" Construct C89 "`offsetof`";
    TYPEOF "typeof" Construct Gnu "`__typeof__`";
    STRUCT_ARGUMENT "struct-argument" Construct C89 "an aggregate argument";
    STRUCT_RETURN "struct-return" Construct C89 "an aggregate result";
    VARARGS "varargs" Construct C89 "a variadic function";
    OLD_STYLE "old-style" Construct C89 "an old-style definition";
    INLINE "inline" Construct C99 "`inline`";
    NOINLINE "noinline" Construct Gnu "`noinline`";
    CLEANUP "cleanup" Construct Gnu "the `cleanup` attribute";
    SEPARATE_UNIT "separate-unit" Construct C89 "a second translation unit";
    MIXED_DECLARATIONS "mixed-declarations" Construct C99 "a declaration after a statement";
    FOR_DECLARATION "for-declaration" Construct C99 "a declaration in `for`";
    DESIGNATOR "designator" Construct C99 "a designator";
    DESIGNATOR_RANGE "designator-range" Construct Gnu "a designator range";
    DYNAMIC_INITIALIZER "dynamic-initializer" Construct C99 "a non-constant initializer list";
    EMPTY_INITIALIZER "empty-initializer" Construct C23 "an empty initializer";
    COMPOUND_LITERAL "compound-literal" Construct C99 "a compound literal";
    WIDE_STRING "wide-string" Type C89 "a wide string";
    UNICODE_STRING "unicode-string" Type C11 "a Unicode string";
    BINARY_LITERAL "binary-literal" Construct C23 "a binary literal";
    DIGIT_SEPARATOR "digit-separator" Construct C23 "a digit separator";
    HEX_FLOAT "hex-float" Construct C99 "a hexadecimal floating literal";
    VARIADIC_MACRO "variadic-macro" Construct C99 "`__VA_ARGS__`";
    GENERIC "generic" Construct C11 "`_Generic`";
    STATIC_ASSERT "static-assert" Construct C11 "`_Static_assert`";
    PREPROCESSOR_IF "preprocessor-if" Construct C99 "`#if`";
    STATEMENT_EXPRESSION "statement-expression" Construct Gnu "a statement expression";
    ELVIS "elvis" Construct Gnu "`?:` without a middle";
    CASE_RANGE "case-range" Construct Gnu "a case range";
    COMPUTED_GOTO "computed-goto" Construct Gnu "computed `goto`";
    SETJMP "setjmp" Construct C89 "`setjmp`";
    LIBRARY_CALL "library-call" Construct C89 "a library call";
    WIDE_ABS "wide-abs" Construct C99 "`labs` or `llabs`";
    OVERFLOW_BUILTIN "overflow-builtin" Construct Gnu "an overflow builtin";
    BIT_BUILTIN "bit-builtin" Construct Gnu "a bit-counting builtin";
    BYTE_SWAP "byte-swap" Construct Gnu "`__builtin_bswap`";
    EXPECT "expect" Construct Gnu "`__builtin_expect`";
    COMPLEX_PART "complex-part" Construct Gnu "`__real__`, `__imag__` or an imaginary literal";
    TEMPORARY_ARRAY "temporary-array" Construct C11 "an array in a temporary";

    UNSIGNED "unsigned" Type C89 "unsigned";
    NARROW "narrow" Type C89 "a narrow integer";
    CHAR "char" Type C89 "`char`";
    SHORT "short" Type C89 "`short`";
    WIDE "wide" Type C89 "a long integer";
    FLOAT "float" Type C89 "`float`";
    POINTER "pointer" Type C89 "a pointer";
    POINTER_TO_POINTER "pointer-to-pointer" Type C89 "a pointer to a pointer";
    POINTER_TO_ARRAY "pointer-to-array" Type C89 "a pointer to an array";
    VOID_POINTER "void-pointer" Type C89 "`void *`";
    FUNCTION_POINTER "function-pointer" Type C89 "a function pointer";
    ARRAY "array" Type C89 "an array";
    NESTED_AGGREGATE "nested-aggregate" Type C89 "nested aggregates";
    STRUCT "struct" Type C89 "a struct";
    UNION "union" Type C89 "a union";
    WIDE_BIT_FIELD "wide-bit-field" Type C89 "a bit-field of 32 bits or more";
    UNNAMED_BIT_FIELD "unnamed-bit-field" Type C89 "an unnamed bit-field";
    CONST "const" Type C89 "`const`";
    VOLATILE "volatile" Type C89 "`volatile`";
    STRING "string" Type C89 "a string";
    EMPTY_STRING "empty-string" Type C89 "an empty string";
    BIG_CONSTANT "big-constant" Type C89 "a constant beyond 32 bits";

    SUBTRACT "subtract" Construct C89 "`-`";
    MULTIPLY "multiply" Construct C89 "`*`";
    DIVIDE "divide" Construct C89 "division";
    REMAINDER "remainder" Construct C89 "`%`";
    BITWISE "bitwise" Construct C89 "a bitwise operator";
    BIT_OR "bit-or" Construct C89 "bitwise or";
    BIT_XOR "bit-xor" Construct C89 "`^`";
    SHIFT "shift" Construct C89 "a shift";
    SHIFT_RIGHT "shift-right" Construct C89 "`>>`";
    COMPARE "compare" Construct C89 "comparison";
    ORDER "order" Construct C89 "ordering";
    NEGATE "negate" Construct C89 "unary `-`";
    UNARY_PLUS "unary-plus" Construct C89 "unary `+`";
    COMPLEMENT "complement" Construct C89 "`~`";
    NOT "not" Construct C89 "`!`";
    LOGICAL "logical" Construct C89 "a short-circuit operator";
    CONDITIONAL "conditional" Construct C89 "`?:`";
    COMMA "comma" Construct C89 "the comma operator";
    COMPOUND_ASSIGN "compound-assign" Construct C89 "compound assignment";
    INCREMENT "increment" Construct C89 "`++` or `--`";
    POSTFIX "postfix" Construct C89 "postfix";
    ASSIGNMENT_VALUE "assignment-value" Construct C89 "the value of an assignment";
    CONVERSION "conversion" Construct C89 "conversion";
    CAST "cast" Construct C89 "a cast";
    VOID_CAST "void-cast" Construct C89 "a cast to `void`";
    TRUTH_TEST "truth-test" Construct C89 "a test for zero";
    CONSTANT_OPERANDS "constant-operands" Construct C89 "constant operands";
    ENUMERATOR "enumerator" Construct C89 "an enumerator";
    ARRAY_BOUND "array-bound" Construct C89 "a computed array bound";
    SIZEOF "sizeof" Construct C89 "`sizeof`";
    ADDRESS_OF "address-of" Construct C89 "`&`";
    DEREFERENCE "dereference" Construct C89 "indirection";
    POINTER_ARITHMETIC "pointer-arithmetic" Construct C89 "pointer arithmetic";
    VARIABLE_INDEX "variable-index" Construct C89 "a variable index";
    SWAPPED_INDEX "swapped-index" Construct C89 "`i[a]`";
    TEMPORARY_MEMBER "temporary-member" Construct C89 "a member of a temporary";
    AGGREGATE_COPY "aggregate-copy" Construct C89 "an aggregate copy";
    POINTER_ROUND_TRIP "pointer-round-trip" Construct C89 "a pointer by way of an integer";
    ALIGNMENT_TEST "alignment-test" Construct C89 "an address's alignment";
    CALL "call" Construct C89 "a call";
    MANY_ARGUMENTS "many-arguments" Construct C89 "over six arguments";
    RECURSION "recursion" Construct C89 "recursion";
    STATIC_FUNCTION "static-function" Construct C89 "a static function";

    STATIC_STORAGE "static-storage" Construct C89 "static storage";
    STATIC_LOCAL "static-local" Construct C89 "a static local";
    REGISTER "register" Construct C89 "`register`";
    TENTATIVE "tentative" Construct C89 "a tentative definition";
    TYPEDEF "typedef" Construct C89 "`typedef`";
    SHADOWING "shadowing" Construct C89 "a shadowed name";
    LONG_SPECIFIERS "long-specifiers" Construct C89 "type specifiers in full or out of order";
    ARRAY_PARAMETER "array-parameter" Construct C89 "a parameter written as an array or function";
    REDECLARATION "redeclaration" Construct C89 "a block-scope `extern`";
    PROTOTYPE "prototype" Construct C89 "a prototype before the definition";
    DECLARATOR_LIST "declarator-list" Construct C89 "two declarators in one declaration";
    LOCAL_TAG "local-tag" Construct C89 "a block-scope tag";
    INITIALIZER_LIST "initializer-list" Construct C89 "an initializer list";
    NESTED_DESIGNATOR "nested-designator" Construct C99 "a nested designator";
    DESIGNATOR_CONTINUE "designator-continue" Construct C99 "a value after a designator";
    INITIALIZER_OVERRIDE "initializer-override" Construct C99 "an overridden initializer";
    BRACE_ELISION "brace-elision" Construct C89 "brace elision";
    BRACED_SCALAR "braced-scalar" Construct C89 "braces around one value";
    OPEN_BOUND "open-bound" Construct C89 "an array sized by its initializer";
    ADDRESS_CONSTANT "address-constant" Construct C89 "an address constant";
    HEX_LITERAL "hex-literal" Construct C89 "a hexadecimal or octal literal";
    CHARACTER_LITERAL "character-literal" Construct C89 "a character literal";
    ESCAPE "escape" Construct C89 "an escape sequence";
    EXPONENT "exponent" Construct C89 "a literal with an exponent";
    CONCATENATION "concatenation" Construct C89 "adjacent string literals";
    MACRO "macro" Construct C89 "a macro";
    TOKEN_PASTE "token-paste" Construct C89 "`##`";
    STRINGIZE "stringize" Construct C89 "`#`";

    IF "if" Construct C89 "`if`";
    LOOP "loop" Construct C89 "a loop";
    DO_WHILE "do-while" Construct C89 "`do`";
    BREAK "break" Construct C89 "`break` from a loop";
    CONTINUE "continue" Construct C89 "`continue`";
    SWITCH "switch" Construct C89 "`switch`";
    DEFAULT "default" Construct C89 "`default`";
    NESTED_CASE "nested-case" Construct C89 "a case label inside a statement";
    GOTO "goto" Construct C89 "`goto`";
    EARLIER_CODE "earlier-code" Construct C89 "unrelated code before it";
}

/// What gcc 12 or a current clang lacks by default.
pub const NOT_SHARED: FeatureSet = FeatureSet::of(&[Feature::BIT_INT, Feature::DIGIT_SEPARATOR]);

/// Features that only ever appear together with another: (that other, those).
const DEPENDENCIES: &[(Feature, &[Feature])] = {
    use Feature as F;
    &[
        (
            F::FLOATING,
            &[
                F::FLOAT,
                F::LONG_DOUBLE,
                F::FLOAT16,
                F::NON_FINITE,
                F::COMPLEX,
                F::COMPLEX_PART,
                F::HEX_FLOAT,
                F::EXPONENT,
            ],
        ),
        (F::COMPLEX, &[F::COMPLEX_PART]),
        (F::ENUM, &[F::UNSIGNED_ENUM, F::ENUM_BIT_FIELD]),
        (
            F::BIT_FIELD,
            &[
                F::TYPED_BIT_FIELD,
                F::PLAIN_BIT_FIELD,
                F::ENUM_BIT_FIELD,
                F::WIDE_BIT_FIELD,
                F::UNNAMED_BIT_FIELD,
                F::BIT_FIELD_LAYOUT,
                F::PACKED_BIT_FIELD_LAYOUT,
            ],
        ),
        (
            F::DESIGNATOR,
            &[F::DESIGNATOR_RANGE, F::NESTED_DESIGNATOR, F::DESIGNATOR_CONTINUE, F::INITIALIZER_OVERRIDE],
        ),
        (F::MACRO, &[F::VARIADIC_MACRO, F::TOKEN_PASTE, F::STRINGIZE]),
        (F::STRING, &[F::WIDE_STRING, F::UNICODE_STRING, F::EMPTY_STRING, F::CONCATENATION, F::STRINGIZE]),
        (F::SWITCH, &[F::CASE_RANGE, F::DEFAULT, F::NESTED_CASE]),
        (F::GOTO, &[F::COMPUTED_GOTO]),
        (F::LOOP, &[F::DO_WHILE, F::BREAK, F::CONTINUE, F::FOR_DECLARATION]),
        (
            F::POINTER,
            &[
                F::RESTRICT,
                F::POINTER_TO_POINTER,
                F::POINTER_TO_ARRAY,
                F::VOID_POINTER,
                F::FUNCTION_POINTER,
                F::POINTER_ARITHMETIC,
            ],
        ),
        (F::COMPOUND_ASSIGN, &[F::INCREMENT, F::POSTFIX]),
        (F::WIDE, &[F::LONG_LONG]),
        (F::NARROW, &[F::CHAR, F::SHORT]),
        (
            F::INITIALIZER_LIST,
            &[
                F::DESIGNATOR,
                F::BRACE_ELISION,
                F::BRACED_SCALAR,
                F::EMPTY_INITIALIZER,
                F::DYNAMIC_INITIALIZER,
                F::COMPOUND_LITERAL,
            ],
        ),
        (
            F::CALL,
            &[
                F::STRUCT_ARGUMENT,
                F::STRUCT_RETURN,
                F::VARARGS,
                F::OLD_STYLE,
                F::MANY_ARGUMENTS,
                F::RECURSION,
            ],
        ),
        (F::CONVERSION, &[F::CAST]),
        (F::COMPARE, &[F::ORDER]),
        (F::BITWISE, &[F::BIT_OR, F::BIT_XOR]),
        (F::SHIFT, &[F::SHIFT_RIGHT]),
        (F::DIVIDE, &[F::REMAINDER]),
        (F::STATIC_STORAGE, &[F::STATIC_LOCAL]),
    ]
};

/// What has to be switched on for these features to appear.
pub fn prerequisites(features: FeatureSet) -> FeatureSet {
    let needed = DEPENDENCIES
        .iter()
        .filter(|(_, dependents)| dependents.iter().any(|feature| features.contains(*feature)));
    needed.map(|(prerequisite, _)| *prerequisite).collect()
}
