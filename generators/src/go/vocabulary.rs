//! The features of Go programs.

crate::feature::vocabulary! { crate::feature::GO_BASE;
    GO_DEFER "go-defer" Construct Go "`defer`";
}
