//! Packs a finding's programs into the archive that its report links to.

use std::fs;
use std::path::Path;

use anyhow::Context;
use flate2::Compression;
use flate2::write::GzEncoder;
use walkdir::WalkDir;

pub struct Archive {
    /// The same for the same unreduced case, so that a repeated publish finds its upload.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Archive {
    pub fn pack(signature: &str, folder: &Path) -> anyhow::Result<Self> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        tar.mode(tar::HeaderMode::Deterministic);
        let mut original = blake3::Hasher::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let entry = entry.with_context(|| format!("cannot pack {}", folder.display()))?;
            let inside = entry.path().strip_prefix(folder)?;
            let wanted = ["original", "reduced", "repro.sh"].iter().any(|part| inside.starts_with(part));
            // A link could lead to any file of the machine that publishes.
            if !wanted || !entry.file_type().is_file() {
                continue;
            }
            if inside.starts_with("original") {
                original.update(&fs::read(entry.path())?);
            }
            tar.append_path_with_name(entry.path(), Path::new(signature).join(inside))?;
        }
        let name = format!("{signature}-{}.tar.gz", &original.finalize().to_hex()[..8]);
        Ok(Self { name, bytes: tar.into_inner()?.finish()? })
    }
}
