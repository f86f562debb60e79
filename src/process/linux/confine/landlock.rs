//! Landlock: the kernel refuses every path that is not listed here.

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope,
};

use super::view::{DEVICES, View};
use crate::process::folders::Folders;

/// Older kernels enforce the part of it that they know.
const NEWEST: ABI = ABI::V10;
/// Runtimes size themselves by these. The rest of the machine's /proc would show the grader's command line.
const ABOUT_THE_MACHINE: &[&str] = &[
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
];

pub fn version() -> io::Result<libc::c_long> {
    const ASK_FOR_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    match unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_FOR_VERSION,
        )
    } {
        -1 => Err(io::Error::last_os_error()),
        version => Ok(version),
    }
}

pub fn restrict(
    view: &View,
    folders: &Folders,
    in_namespaces: bool,
    owns_terminal: bool,
) -> io::Result<()> {
    let (read, all) = (AccessFs::from_read(NEWEST), AccessFs::from_all(NEWEST));
    let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate | AccessFs::IoctlDev;
    let ruleset = Ruleset::default()
        .handle_access(all)
        .and_then(|ruleset| ruleset.handle_access(AccessNet::from_all(NEWEST)))
        .and_then(|ruleset| ruleset.scope(Scope::from_all(NEWEST)))
        .and_then(Ruleset::create);
    let mut rules = Rules(ruleset.map_err(io::Error::other)?);
    if in_namespaces {
        // The root holds only what may be read.
        rules.allow("/", read)?;
        ["/tmp", "/dev/shm"]
            .iter()
            .try_for_each(|path| rules.allow(path, all))?;
    } else {
        let mut readable = view.borders.iter().filter(|(_, readable)| **readable);
        readable.try_for_each(|(path, _)| rules.allow_all_but_private(path, view))?;
        ABOUT_THE_MACHINE
            .iter()
            .try_for_each(|path| rules.allow(path, read))?;
        rules.allow(&folders.support, read)?;
    }
    [&folders.work, &folders.home, &folders.temp]
        .iter()
        .try_for_each(|path| rules.allow(path, all))?;
    DEVICES
        .iter()
        .try_for_each(|path| rules.allow(path, device))?;
    if owns_terminal {
        rules.allow_open(io::stdin(), device)?;
    }
    match rules.0.restrict_self().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
        _ => Ok(()),
    }
}

struct Rules(RulesetCreated);

impl Rules {
    /// A path that we cannot open needs no rule.
    fn allow(&mut self, path: impl AsRef<Path>, access: BitFlags<AccessFs>) -> io::Result<()> {
        PathFd::new(path).map_or(Ok(()), |file| self.allow_open(file, access))
    }

    fn allow_open(&mut self, file: impl AsFd, access: BitFlags<AccessFs>) -> io::Result<()> {
        (&mut self.0)
            .add_rule(PathBeneath::new(file, access))
            .map(drop)
            .map_err(io::Error::other)
    }

    /// A rule cannot have exceptions, so a folder with something private in it is allowed entry by entry.
    fn allow_all_but_private(&mut self, path: &Path, view: &View) -> io::Result<()> {
        if !view.hides_within(path) {
            return self.allow(path, AccessFs::from_read(NEWEST));
        }
        if view.borders.get(path) == Some(&false) {
            return Ok(());
        }
        self.allow(path, AccessFs::ReadDir.into())?;
        let entries = fs::read_dir(path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        entries
            .filter(|entry| !entry.is_symlink())
            .try_for_each(|entry| self.allow_all_but_private(&entry, view))
    }
}
