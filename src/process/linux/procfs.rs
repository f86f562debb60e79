//! Reads and parses the files under /proc.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Resource, getrlimit};

/// Some kernels are built without these files.
pub static HAS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
pub static HAS_SCHEDSTAT: LazyLock<bool> = LazyLock::new(|| {
    fs::read_to_string("/proc/thread-self/schedstat")
        .is_ok_and(|text| parse_run_count(&text).is_some_and(|runs| runs > 0))
});

/// How many more files all hosts together may keep open: many threads must not use up the grader's descriptors.
static MAY_KEEP: LazyLock<AtomicU64> =
    LazyLock::new(|| AtomicU64::new(getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 4));

/// A file that is opened on first use and then used again with one system call.
#[derive(Debug)]
pub struct ProcFile {
    path: String,
    kept: Option<File>,
}

impl ProcFile {
    pub fn new(path: String) -> Self {
        Self { path, kept: None }
    }

    /// `None` if the process has gone, or may not be inspected.
    pub fn with<T>(
        &mut self,
        action: impl FnOnce(&File) -> io::Result<T>,
    ) -> io::Result<Option<T>> {
        if let Some(file) = &self.kept {
            return if_visible(action(file));
        }
        let Some(file) = if_visible(File::open(&self.path))? else {
            return Ok(None);
        };
        let done = if_visible(action(&file));
        if MAY_KEEP
            .fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1))
            .is_ok()
        {
            self.kept = Some(file);
        }
        done
    }

    pub fn read_at(&mut self, buffer: &mut [u8], offset: u64) -> io::Result<Option<usize>> {
        self.with(|file| file.read_at(buffer, offset))
    }

    pub fn parse<T>(&mut self, parser: impl FnOnce(&str) -> Option<T>) -> io::Result<Option<T>> {
        let mut buffer = [0; 1024];
        let Some(length) = self.read_at(&mut buffer, 0)? else {
            return Ok(None);
        };
        if length < buffer.len() {
            return Ok(parser(&String::from_utf8_lossy(&buffer[..length])));
        }
        Ok(read(&self.path)?.and_then(|text| parser(&text)))
    }

    pub fn close(&mut self) {
        if self.kept.take().is_some() {
            MAY_KEEP.fetch_add(1, Relaxed);
        }
    }
}

impl Drop for ProcFile {
    fn drop(&mut self) {
        self.close();
    }
}

/// Tells a process that is gone or closed to us from a failure of ours, such as running out of descriptors.
pub fn if_visible<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::PermissionDenied
            ) =>
        {
            Ok(None)
        }
        Err(error) if matches!(error.raw_os_error(), Some(libc::ESRCH | libc::EIO)) => Ok(None),
        other => other.map(Some),
    }
}

pub fn read(path: &str) -> io::Result<Option<String>> {
    Ok(if_visible(fs::read(path))?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

pub fn numbered_entries(folder: &str) -> io::Result<Vec<i32>> {
    let entries = if_visible(fs::read_dir(folder))?.into_iter().flatten();
    Ok(entries
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect())
}

pub fn children_of(pid: i32) -> io::Result<Vec<i32>> {
    if !*HAS_CHILDREN {
        return scan_for_children(pid);
    }
    let mut children = Vec::new();
    for thread in numbered_entries(&format!("/proc/{pid}/task"))? {
        children.extend(parse_pids(
            &read(&format!("/proc/{pid}/task/{thread}/children"))?.unwrap_or_default(),
        ));
    }
    Ok(children)
}

pub fn scan_for_children(parent: i32) -> io::Result<Vec<i32>> {
    let mut children = Vec::new();
    for pid in numbered_entries("/proc")? {
        if ProcFile::new(format!("/proc/{pid}/stat"))
            .parse(Stat::parse)?
            .is_some_and(|stat| stat.parent == parent)
        {
            children.push(pid);
        }
    }
    Ok(children)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Running, or waiting for a processor or a disk.
    Busy,
    Asleep,
    Stopped,
    Dead,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stat {
    pub state: State,
    pub parent: i32,
    pub own_ticks: u64,
    pub reaped_ticks: u64,
    pub threads: usize,
    resident_pages: u64,
}

impl Stat {
    pub fn parse(text: &str) -> Option<Self> {
        // The name before it may itself hold spaces and brackets.
        let mut fields = text.rsplit_once(')')?.1.split_ascii_whitespace();
        let state = match fields.next()? {
            "S" | "I" => State::Asleep,
            "T" | "t" => State::Stopped,
            "Z" | "X" => State::Dead,
            _ => State::Busy,
        };
        let parent = fields.next()?.parse().ok()?;
        let mut after = |skipped| fields.nth(skipped)?.parse::<u64>().ok();
        let own_ticks = after(9)? + after(0)?;
        let reaped_ticks = after(0)? + after(0)?;
        Some(Self {
            state,
            parent,
            own_ticks,
            reaped_ticks,
            threads: after(2)? as usize,
            resident_pages: after(3)?,
        })
    }

    pub fn resident_bytes(&self) -> u64 {
        self.resident_pages * rustix::param::page_size() as u64
    }
}

/// From `smaps_rollup`: a process's own bytes, and its share of those that it has in common with others.
pub fn parse_share_of_memory(text: &str) -> Option<u64> {
    let kilobytes = text
        .lines()
        .find_map(|line| line.strip_prefix("Pss:"))?
        .split_ascii_whitespace()
        .next()?;
    Some(kilobytes.parse::<u64>().ok()? << 10)
}

pub fn parse_pids(text: &str) -> Vec<i32> {
    text.split_ascii_whitespace()
        .filter_map(|pid| pid.parse().ok())
        .collect()
}

/// From `schedstat`: how often the thread has been given a processor.
pub fn parse_run_count(text: &str) -> Option<u64> {
    text.split_ascii_whitespace().nth(2)?.parse().ok()
}

/// From `status`: how often the thread has left a processor.
pub fn parse_switch_count(text: &str) -> Option<u64> {
    text.lines()
        .filter_map(|line| line.split_once("ctxt_switches:"))
        .map(|(_, n)| n.trim().parse::<u64>().ok())
        .sum()
}

/// From an epoll descriptor's `fdinfo`: the descriptors that it watches for input.
pub fn parse_epoll_readers(text: &str) -> impl Iterator<Item = u64> {
    text.lines().filter_map(|line| {
        let mut fields = line.strip_prefix("tfd:")?.split_ascii_whitespace();
        let fd = fields.next()?.parse().ok()?;
        let events = u32::from_str_radix(fields.nth(1)?, 16).ok()?;
        (events & libc::EPOLLIN as u32 != 0).then_some(fd)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_pose_as_other_fields() {
        let text =
            "7 (a) R 1 (b) S 42 7 7 34816 7 4194304 90 0 0 0 11 2 30 4 20 0 19 0 555 1000 10";
        let expected = Stat {
            state: State::Asleep,
            parent: 42,
            own_ticks: 13,
            reaped_ticks: 34,
            threads: 19,
            resident_pages: 10,
        };
        assert_eq!(Stat::parse(text), Some(expected));
        assert_eq!(Stat::parse("7 (a) S 42"), None);
    }

    #[test]
    fn both_kinds_of_run_count_are_read() {
        assert_eq!(parse_run_count("1200 340 56\n"), Some(56));
        assert_eq!(
            parse_switch_count(
                "Pid:\t9\nvoluntary_ctxt_switches:\t5\nnonvoluntary_ctxt_switches:\t2\n"
            ),
            Some(7)
        );
    }

    #[test]
    fn only_epoll_entries_for_input_count() {
        let text = "pos:\t0\ntfd:       17 events:       19 data: 11  pos:0\ntfd:        1 events:       1c data: 1\n";
        assert_eq!(parse_epoll_readers(text).collect::<Vec<_>>(), [17]);
    }

    #[test]
    fn scanning_finds_a_process_under_its_parent() {
        let parent = std::os::unix::process::parent_id() as i32;
        assert!(
            scan_for_children(parent)
                .unwrap()
                .contains(&(std::process::id() as i32))
        );
    }
}
