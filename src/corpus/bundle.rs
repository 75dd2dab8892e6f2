//! A folder for each failure, with what is needed to see it again.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::case::Case;
use super::status::CaseResult;
use crate::text::printable;

/// Lower-case words with dashes between them, for a file's name.
pub fn slug(text: &str, most: usize) -> String {
    let words =
        text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_lowercase();
    if slug.len() > most {
        slug.truncate(slug[..=most].rfind('-').unwrap_or(most));
    }
    slug
}

/// Leaves a bundle for a result that has a transcript, and none for any other.
pub fn refresh(bundles: &Path, case: &Case, result: &mut CaseResult) -> Result<()> {
    let name = result.to_string();
    let folder =
        bundles.join(format!("{}-{}", slug(&name, 100), &blake3::hash(name.as_bytes()).to_hex()[..6]));
    let write = || -> Result<()> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        if result.transcript.is_empty() {
            return Ok(());
        }
        case.program.write(&folder)?;
        fs::write(
            folder.join("failure.txt"),
            printable(&format!("{name}: {}\n\n{}\n", result.detail, result.transcript)),
        )?;
        if !result.commands.is_empty() {
            let script = format!("#!/bin/sh -ex\ncd \"$(dirname \"$0\")\"\n{}\n", result.commands.join("\n"));
            fs::write(folder.join("rerun.sh"), script)?;
            fs::set_permissions(folder.join("rerun.sh"), Permissions::from_mode(0o755))?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write the bundle {}", folder.display()))?;
    result.bundle = (!result.transcript.is_empty()).then(|| folder.display().to_string());
    Ok(())
}
