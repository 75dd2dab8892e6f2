//! `dissent reduce`, run as a user would, with real compilers.

mod desk;
mod scripts;
mod subjects;
