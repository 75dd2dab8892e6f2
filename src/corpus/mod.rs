//! The regression corpus.
