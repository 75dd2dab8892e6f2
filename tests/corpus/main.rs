//! `dissent corpus` and `findings promote` on real compilers, and the shipped targets.

mod desk;
mod directives;
mod languages;
mod projects;
mod promoting;
mod runs;
mod shipped;
mod targets;
