//! The small texts that git LFS keeps in place of large files.

use std::path::Path;

use sha2::{Digest, Sha256};

/// How a pointer begins.
pub const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";
const MOST_BYTES: u64 = 200;

/// The SHA-256 of the file that it stands for.
pub fn pointer(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|file| file.is_file() && file.len() <= MOST_BYTES)?;
    let text = std::fs::read_to_string(path).ok().filter(|text| text.starts_with(LFS_POINTER))?;
    text.lines().find_map(|line| line.strip_prefix("oid sha256:")).map(str::to_owned)
}

pub fn stands_for(path: &Path, content: &[u8]) -> bool {
    let digest = || String::from_iter(Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")));
    pointer(path).is_some_and(|wanted| wanted == digest())
}
