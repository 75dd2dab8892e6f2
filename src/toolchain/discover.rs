//! Finding the C compilers on `PATH`.

use std::fs;

/// Compilers that are subjects when none is named, beside gcc and clang.
pub const OTHERS: [&str; 8] = ["tcc", "pcc", "chibicc", "badc", "cproc", "slimcc", "kefir", "ccomp"];

/// The major version in a name such as `clang-22`.
fn numbered(name: &str, family: &str) -> Option<u32> {
    name.strip_prefix(family)?.strip_prefix('-')?.split('.').next()?.parse().ok()
}

/// The names on `PATH` that may be the newest of a family: its plain name, and its highest number.
pub fn newest_names(family: &str) -> Vec<String> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let entries =
        std::env::split_paths(&path).filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let runnable = names.filter(|name| numbered(name, family).is_some() && which::which(name).is_ok());
    let highest = runnable.max_by_key(|name| numbered(name, family));
    let real = |name: &str| fs::canonicalize(which::which(name).ok()?).ok();
    let plain = real(family);
    let other = highest.filter(|name| real(name) != plain);
    plain.map(|_| family.to_owned()).into_iter().chain(other).collect()
}

/// The first number that a dot follows, in a line such as `gcc (Debian 12.2.0-14) 12.2.0`.
pub fn major_version(version: &str) -> u32 {
    let mut words = version.split(|c: char| !c.is_ascii_digit() && c != '.');
    words.find_map(|word| word.split_once('.')?.0.parse().ok()).unwrap_or(0)
}
