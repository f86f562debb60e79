//! The unprivileged user that programs run as when the grader is root.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rustix::process::{Gid, Uid};
use rustix::thread::{self, CapabilitySet};
use serde::{Deserialize, Serialize};

/// The start of a range that neither distributions nor container managers hand out.
const FIRST_SPARE: u32 = 0x7000_0000;
const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct User(u32);

impl User {
    /// One for this process alone, if we have the rights to become it and to clear up after it.
    pub fn spare() -> Option<Self> {
        let to_become = CapabilitySet::SETUID | CapabilitySet::SETGID;
        let to_clear_up = CapabilitySet::KILL | CapabilitySet::CHOWN | CapabilitySet::DAC_OVERRIDE;
        if !holds(to_become | to_clear_up | CapabilitySet::FOWNER)
            || thread::set_thread_groups(&[]).is_err()
        {
            return None;
        }
        let exists = |id: &u32| {
            ["uid_map", "gid_map"]
                .into_iter()
                .all(|map| is_mapped(*id, map))
        };
        [FIRST_SPARE + std::process::id(), NOBODY]
            .into_iter()
            .find(exists)
            .map(Self)
    }

    pub fn id(self) -> u32 {
        self.0
    }

    pub fn is_ours_alone(self) -> bool {
        self.0 != NOBODY
    }

    pub fn can_reach(self, toolchain: &[PathBuf], folder: &Path) -> bool {
        let refused = |path| {
            fs::File::open(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
        };
        self.acting(|| folder.metadata().is_ok() && !toolchain.iter().any(refused))
    }

    /// Does something with this user's rights to files, on this thread.
    pub fn acting<T>(self, action: impl FnOnce() -> T) -> T {
        // SAFETY: these calls take plain numbers, and change only the calling thread.
        let switch =
            |(user, group)| unsafe { (libc::setfsuid(user) as u32, libc::setfsgid(group) as u32) };
        let ours = switch((self.0, self.0));
        let result = action();
        switch(ours);
        result
    }

    /// Root in a container may not inspect other users' processes, but may do so as that user.
    pub fn is_hidden_from_us(&self) -> bool {
        !holds(CapabilitySet::SYS_PTRACE)
    }

    pub fn become_for_good(self) -> io::Result<()> {
        let (user, group) = (Uid::from_raw(self.0), Gid::from_raw(self.0));
        thread::set_thread_res_gid(group, group, group)?;
        Ok(thread::set_thread_res_uid(user, user, user)?)
    }
}

fn holds(wanted: CapabilitySet) -> bool {
    thread::capabilities(None).is_ok_and(|sets| sets.effective.contains(wanted))
}

fn is_mapped(id: u32, map: &str) -> bool {
    let covers = |line: &str| {
        let numbers: Vec<u64> = line
            .split_whitespace()
            .filter_map(|number| number.parse().ok())
            .collect();
        matches!(numbers[..], [first, _, count] if (first..first + count).contains(&id.into()))
    };
    // A kernel without user namespaces has no such file, and every id.
    fs::read_to_string(format!("/proc/self/{map}")).map_or(true, |text| text.lines().any(covers))
}
