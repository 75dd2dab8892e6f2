//! Reduction of files on disk.
