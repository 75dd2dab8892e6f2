//! The engine, driven through its command line against gcc and against wrappers that break it.

mod checking;
mod compile_only;
mod guilty;
mod hard_use;
mod kinship;
mod life_cycle;
mod machines;
mod planted;
mod sandbox;
mod settings;
mod stored;
mod symptoms;
