//! The features of C calling conventions. Registers are counted as on x86-64 System V.

crate::feature::vocabulary! { crate::feature::ABI_BASE;
    ABI_CALL "abi-call" Construct C89 "a call";
    ABI_ARGUMENT "abi-argument" Construct C89 "an argument";
    ABI_RESULT "abi-result" Construct C89 "a result";
    ABI_VARIADIC_ARGUMENT "abi-variadic-argument" Construct C89 "`va_arg`";
    ABI_GLOBAL "abi-global" Construct C89 "a shared global";
    ABI_LIVE "abi-live" Construct C89 "a value live across the call";

    ABI_CALLBACK "abi-callback" Construct C89 "a callback";
    ABI_VA_LIST "abi-va-list" Construct C89 "a `va_list` handed across";
    ABI_STACK_ALIGNMENT "abi-stack-alignment" Construct Gnu "the stack's alignment";
    ABI_FORK "abi-fork" Construct C89 "calls made in a child process";
    ABI_OVERWRITE "abi-overwrite" Construct C89 "a write to the callee's copy";
    ABI_TRUNCATION "abi-truncation" Construct C89 "leftover upper bits";
    ABI_TOP_BIT "abi-top-bit" Construct C89 "top bits set";

    ABI_AFTER_AGGREGATE "abi-after-aggregate" Construct C89 "an earlier aggregate in registers";
    ABI_HALF_USED "abi-half-used" Construct C89 "half the registers used";
    ABI_CROWDED "abi-crowded" Construct C89 "registers nearly used up";
    ABI_LAST_REGISTER "abi-last-register" Construct C89 "the last register";
    ABI_TOO_FEW_REGISTERS "abi-too-few-registers" Construct C89 "too few registers left";
    ABI_AFTER_SPILL "abi-after-spill" Construct C89 "a register after a stack argument";
    ABI_STACK "abi-stack" Construct C89 "the stack";
    ABI_STACK_PADDING "abi-stack-padding" Construct C89 "padding on the stack";
    ABI_HIDDEN_POINTER "abi-hidden-pointer" Construct C89 "a hidden return pointer";

    ABI_AGGREGATE "abi-aggregate" Type C89 "an aggregate";
    ABI_SMALL "abi-small" Type C89 "at most 16 bytes";
    ABI_TWO_WORDS "abi-two-words" Type C89 "over 8 bytes";
    ABI_ODD_SIZE "abi-odd-size" Type C89 "an odd size";
    ABI_MIXED_WORDS "abi-mixed-words" Type C89 "an integer and a floating word";
    ABI_SHARED_WORD "abi-shared-word" Type C89 "an integer and a float in one word";
    ABI_PADDING_WORD "abi-padding-word" Type C89 "a word of padding";
    ABI_MISALIGNED "abi-misaligned" Type Gnu "a misaligned member";
    ABI_OVER_ALIGNED "abi-over-aligned" Type C11 "alignment over 16";
    ABI_ALIGNED_MEMBER "abi-aligned-member" Type C11 "an aligned member";
    ABI_ZERO_WIDTH "abi-zero-width" Type C89 "a zero-width bit-field";
}
