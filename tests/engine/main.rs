//! The engine, driven through its command line against gcc and against wrappers that break it.

mod checking;
mod hard_use;
mod life_cycle;
mod planted;
mod sandbox;
mod settings;
mod symptoms;
