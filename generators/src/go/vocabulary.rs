//! The features of Go programs.

crate::feature::vocabulary! { crate::feature::GO_BASE;
    GO_ARGUMENT "go-argument" Construct Go "an argument";
    GO_RESULT "go-result" Construct Go "a result";

    GO_PACKAGES "go-packages" Construct Go "a call between packages";
    GO_CONCURRENT "go-concurrent" Construct Go "packages in their own goroutines";
    GO_PRAGMA "go-pragma" Construct Go "the chosen pragma";
    GO_INLINE "go-inline" Construct Go "a checker that may be inlined";
    GO_RECURSION "go-recursion" Construct Go "recursion";
    GO_METHOD "go-method" Construct Go "a method";
    GO_POINTER_METHOD "go-pointer-method" Construct Go "a pointer receiver";
    GO_INTERFACE_CALL "go-interface-call" Construct Go "a call through an interface";
    GO_METHOD_VALUE "go-method-value" Construct Go "a method value or function variable";
    GO_VARIADIC "go-variadic" Construct Go "a variadic call";
    GO_DEFER "go-defer" Construct Go "`defer`";
    GO_GO "go-go" Construct Go "a `go` statement";
    GO_REFLECT_CALL "go-reflect-call" Construct Go "`reflect.Call`";
    GO_MAKE_FUNC "go-make-func" Construct Go "`reflect.MakeFunc`";
    GO_STACK_GROWTH "go-stack-growth" Construct Go "stack growth";
    GO_COLLECTION "go-collection" Construct Go "garbage collection";

    GO_LATER "go-later" Construct Go "a deferred or concurrent call";
    GO_REFLECTION "go-reflection" Construct Go "a call by reflection";
    GO_BY_POINTER "go-by-pointer" Construct Go "use through a pointer";
    GO_STACK_SCAN "go-stack-scan" Construct Go "a scan of the stack";

    GO_GENERIC "go-generic" Construct Go "a type parameter";
    GO_ADDRESS_TAKEN "go-address-taken" Construct Go "an address taken";
    GO_ESCAPE "go-escape" Construct Go "an escape to the heap";
    GO_CAPTURE "go-capture" Construct Go "capture by a closure";
    GO_BLANK_PARAMETER "go-blank-parameter" Construct Go "a blank parameter";
    GO_PARTLY_USED "go-partly-used" Construct Go "a partly used value";
    GO_EQUALITY "go-equality" Construct Go "`==` on a whole value";
    GO_REFLECT_COMPARE "go-reflect-compare" Construct Go "comparison by reflection";
    GO_GLOBAL "go-global" Construct Go "a value from a package variable";
    GO_TOP_BIT "go-top-bit" Construct Go "top bits set";
    GO_ZERO_VALUE "go-zero-value" Construct Go "a zero value";

    GO_BOOL "go-bool" Type Go "`bool`";
    GO_NARROW_INTEGER "go-narrow-integer" Type Go "a narrow integer";
    GO_INT8 "go-int8" Type Go "8 bits";
    GO_INT16 "go-int16" Type Go "16 bits";
    GO_INT32 "go-int32" Type Go "32 bits";
    GO_INT64 "go-int64" Type Go "a 64-bit integer";
    GO_UNSIGNED "go-unsigned" Type Go "unsigned";
    GO_UINTPTR "go-uintptr" Type Go "`uintptr`";
    GO_FLOAT "go-float" Type Go "floating point";
    GO_SINGLE "go-single" Type Go "single precision";
    GO_COMPLEX "go-complex" Type Go "complex";
    GO_STRING "go-string" Type Go "`string`";
    GO_POINTER "go-pointer" Type Go "a pointer";
    GO_ARRAY "go-array" Type Go "an array";
    GO_EMPTY_ARRAY "go-empty-array" Type Go "an array of length 0";
    GO_SLICE "go-slice" Type Go "a slice";
    GO_MAP "go-map" Type Go "a map";
    GO_COMPOSITE_KEY "go-composite-key" Type Go "a composite key";
    GO_ALIAS "go-alias" Type Go "an alias";
    GO_STRUCT "go-struct" Type Go "a struct";
    GO_EMPTY_STRUCT "go-empty-struct" Type Go "an empty struct";
    GO_ZERO_SIZE "go-zero-size" Type Go "a part of size 0";
    GO_BLANK_FIELD "go-blank-field" Type Go "a blank field";
    GO_INTERFACE "go-interface" Type Go "an interface";
    GO_CHANNEL "go-channel" Type Go "a channel";
    GO_FUNC "go-func" Type Go "a func";
    GO_DEFINED_TYPE "go-defined-type" Type Go "a defined type";
}
