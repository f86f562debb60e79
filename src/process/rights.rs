//! File permissions, as far as each system has them.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

#[cfg(unix)]
pub fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

/// Makes or empties a file.
pub fn create(
    path: &Path,
    #[cfg_attr(not(unix), expect(unused))] executable: bool,
) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o755 } else { 0o644 });
    options.write(true).create(true).truncate(true).open(path)
}

/// Adds the owner's `rights`, in Unix's notation.
#[cfg(unix)]
pub(super) fn grant(path: &Path, metadata: &Metadata, rights: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = metadata.permissions().mode();
    if mode & rights == rights {
        Ok(())
    } else {
        fs::set_permissions(path, fs::Permissions::from_mode(mode | rights))
    }
}

#[cfg(not(unix))]
pub(super) fn grant(_: &Path, _: &Metadata, _: u32) -> io::Result<()> {
    Ok(())
}

/// Closes a folder to all but us and the group `guest`, whose user also owns it if it is `writable`.
#[cfg(unix)]
pub(super) fn reserve(
    folder: &Path,
    found: &Metadata,
    guest: Option<u32>,
    writable: bool,
) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    if guest.is_some_and(|guest| found.gid() != guest || writable && found.uid() != guest) {
        std::os::unix::fs::chown(folder, guest.filter(|_| writable), guest)?;
    }
    let mode = if guest.is_some() { 0o750 } else { 0o700 };
    if found.mode() & 0o7777 == mode {
        Ok(())
    } else {
        fs::set_permissions(folder, fs::Permissions::from_mode(mode))
    }
}

/// The temporary folder is already the user's own.
#[cfg(not(unix))]
pub(super) fn reserve(_: &Path, _: &Metadata, _: Option<u32>, _: bool) -> io::Result<()> {
    Ok(())
}

/// A file with holes takes less room than its length.
pub(super) fn bytes_on_disk(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return metadata
        .len()
        .min(std::os::unix::fs::MetadataExt::blocks(metadata) * 512);
    #[cfg(not(unix))]
    metadata.len()
}
