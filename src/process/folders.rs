//! Lays, reads and wipes a host's folders. No program may be running, so paths cannot change under us.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::rights::{self, grant};
use super::{Doing, Error, File, Files};

const ALL_FILES_BYTES: u64 = 64 << 20;
const MOST_REPORT_BYTES: u64 = 256 << 20;
pub const MOST_ENTRIES: usize = 10_000;
/// Keeps paths far below the system's limit, even with the longest names.
const DEEPEST_WIPE: usize = 8;

#[derive(Debug)]
pub struct Folders {
    pub root: PathBuf,
    pub work: PathBuf,
    pub support: PathBuf,
    pub home: PathBuf,
    pub temp: PathBuf,
    /// Further folders that programs write in.
    pub scratch: Vec<PathBuf>,
    /// Mount points within those, which stay.
    pub fixtures: Vec<PathBuf>,
    /// The id of the programs' user and group, if it is not ours.
    pub owner: Option<u32>,
}

impl Folders {
    pub fn under(root: PathBuf) -> Self {
        let [work, support, home, temp] =
            ["work", "support", "home", "tmp"].map(|name| root.join(name));
        Self {
            root,
            work,
            support,
            home,
            temp,
            scratch: Vec::new(),
            fixtures: Vec::new(),
            owner: None,
        }
    }

    pub fn new_in(temp_folder: &Path) -> io::Result<Self> {
        // Programs see the real path, except on Windows, where that would be one that few of them can use.
        let place = if cfg!(windows) {
            temp_folder.to_owned()
        } else {
            temp_folder.canonicalize()?
        };
        let root = tempfile::Builder::new()
            .prefix("gradeline-")
            .tempdir_in(place)?
            .keep();
        rights::reserve(&root, &root.metadata()?, None, true).map(|()| Self::under(root))
    }

    /// Leaves the folders empty, whatever the last program did to them.
    /// They are kept rather than made anew, as removing a folder takes milliseconds on some disks.
    pub fn reset(&self) -> io::Result<()> {
        let kept = [&self.work, &self.support, &self.home, &self.temp];
        let root = ensure_folder(&self.root)?;
        for entry in fs::read_dir(&self.root)? {
            let path = entry?.path();
            if !kept.contains(&&path) {
                remove(&path)?;
            }
        }
        for folder in kept.into_iter().chain(&self.scratch) {
            let found = ensure_folder(folder)?;
            empty(folder, &self.fixtures)?;
            rights::reserve(folder, &found, self.owner, *folder != self.support)?;
        }
        rights::reserve(&self.root, &root, self.owner, false)
    }

    /// Whether they hold more than this. It changes nothing, so a program may be running.
    pub fn hold_more_than(&self, (most_bytes, most_entries): (u64, usize)) -> bool {
        let (mut bytes, mut entries) = (0, 0);
        let mut folders = vec![self.work.clone(), self.home.clone(), self.temp.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                entries += 1;
                match entry.metadata() {
                    Ok(metadata) if metadata.is_dir() => folders.push(entry.path()),
                    Ok(metadata) => bytes += rights::bytes_on_disk(&metadata),
                    Err(_) => {}
                }
                if bytes > most_bytes || entries > most_entries {
                    return true;
                }
            }
        }
        false
    }

    pub fn remove(&self) -> io::Result<()> {
        remove(&self.root)
    }

    pub fn report_file(&self) -> PathBuf {
        self.temp.join(".gradeline-report")
    }

    pub fn report(&self) -> Result<File, Error> {
        let read = || match open_up_folder(&self.root)? && open_up_folder(&self.temp)? {
            true => read_plain(&self.report_file(), MOST_REPORT_BYTES),
            false => Ok(None),
        };
        Ok(read()
            .doing("read the harness's report")?
            .unwrap_or_else(|| File::plain([])))
    }

    /// `disk_bytes` is what the program was allowed to write.
    pub fn collect(&self, disk_bytes: u64) -> Result<Files, Error> {
        let read = || {
            if !(open_up_folder(&self.root)? && open_up_folder(&self.work)?) {
                return Ok(Files::new());
            }
            read_everything(&self.work, disk_bytes.max(ALL_FILES_BYTES))
        };
        read().doing("read the files that the program left")
    }

    /// Whether a file in the work folder still has the date that backdating gave it.
    pub fn is_untouched(&self, name: &str) -> bool {
        inside(&self.work, name)
            .and_then(fs::symlink_metadata)
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|date| date == long_ago())
    }
}

/// In 2001, and an even second, so that every file system can hold it.
fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

/// Joins a relative path to a folder, unless it could lead out of it.
pub fn inside(folder: &Path, relative: &str) -> io::Result<PathBuf> {
    if Path::new(relative)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    {
        Ok(folder.join(relative))
    } else {
        Err(io::Error::other(format!(
            "{relative:?} must be a relative path without `..`"
        )))
    }
}

/// Writes the files that one run starts with.
pub fn lay_work(folder: &Path, base: &Files, launch: &super::Launch) -> Result<(), Error> {
    let mut base = std::borrow::Cow::Borrowed(base);
    launch
        .left_out
        .iter()
        .for_each(|name| drop(base.to_mut().remove(name)));
    lay(folder, &base, &launch.files)?;
    for name in &launch.backdated {
        inside(folder, name)
            .and_then(|path| fs::File::options().write(true).open(path))
            .and_then(|file| file.set_modified(long_ago()))
            .doing(format_args!("set the date of {name:?}"))?;
    }
    #[cfg(unix)]
    for (name, target) in &launch.links {
        link(folder, name, target).doing(format_args!("link {name:?}"))?;
    }
    // The program may count on their folders.
    let mut folders = launch
        .left_out
        .iter()
        .filter_map(|name| name.rsplit_once('/'));
    folders.try_for_each(|(name, _)| {
        inside(folder, name)
            .and_then(fs::create_dir_all)
            .doing(format_args!("make {name:?}"))
    })
}

/// Never makes anything by way of another link.
#[cfg(unix)]
fn link(folder: &Path, name: &str, target: &str) -> io::Result<()> {
    let path = inside(folder, name)?;
    let mut above: Vec<_> = path.ancestors().take_while(|it| *it != folder).collect();
    while let Some(part) = above.pop() {
        match (look_at(part)?, above.is_empty()) {
            (None, true) => std::os::unix::fs::symlink(target, part)?,
            (None, false) => fs::create_dir(part)?,
            (Some(found), false) if found.is_dir() => {}
            _ => break,
        }
    }
    Ok(())
}

/// Writes `over`, and those of `base` that are not in its way.
pub fn lay(folder: &Path, base: &Files, over: &Files) -> Result<(), Error> {
    let clash = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    let kept = base
        .iter()
        .filter(|(name, _)| !over.keys().any(|other| clash(name, other)));
    kept.chain(over).try_for_each(|(name, file)| {
        write(folder, name, file).doing(format_args!("write {name:?}"))
    })
}

fn write(folder: &Path, name: &str, file: &File) -> io::Result<()> {
    let path = inside(folder, name)?;
    if let Some(parent) = path.parent().filter(|parent| *parent != folder) {
        fs::create_dir_all(parent)?;
    }
    rights::create(&path, file.executable)?.write_all(&file.bytes)
}

fn look_at(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Restores our rights to a folder. False for anything else, a link to a folder included.
fn open_up_folder(path: &Path) -> io::Result<bool> {
    match look_at(path)? {
        Some(metadata) if metadata.is_dir() => grant(path, &metadata, 0o700).map(|()| true),
        _ => Ok(false),
    }
}

/// Gives the folder as it was found, or made.
fn ensure_folder(path: &Path) -> io::Result<Metadata> {
    if let Some(found) = look_at(path)?.filter(Metadata::is_dir) {
        return grant(path, &found, 0o700).map(|()| found);
    }
    remove(path)?;
    fs::create_dir(path)?;
    path.metadata()
}

fn remove(path: &Path) -> io::Result<()> {
    if open_up_folder(path)? {
        empty(path, &[])?;
        fs::remove_dir(path)
    } else if look_at(path)?.is_some() {
        fs::remove_file(path)
    } else {
        Ok(())
    }
}

fn empty(top: &Path, kept: &[PathBuf]) -> io::Result<()> {
    let mut too_deep = Vec::new();
    empty_down_to(DEEPEST_WIPE, top, top, kept, &mut too_deep)?;
    while let Some(folder) = too_deep.pop() {
        empty_down_to(DEEPEST_WIPE, &folder, top, kept, &mut too_deep)?;
        fs::remove_dir(folder)?;
    }
    Ok(())
}

/// Folders below `depth` are moved up into `top` and listed in `too_deep`.
fn empty_down_to(
    depth: usize,
    folder: &Path,
    top: &Path,
    kept: &[PathBuf],
    too_deep: &mut Vec<PathBuf>,
) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if folder == top && (kept.contains(&path) || too_deep.contains(&path)) {
            continue;
        }
        if !(entry.file_type()?.is_dir() && open_up_folder(&path)?) {
            fs::remove_file(path)?;
        } else if depth == 0 {
            // Nothing is created, as the disk may be full.
            let moved = top.join(format!("{:x}", rand::random::<u128>()));
            fs::rename(path, &moved)?;
            too_deep.push(moved);
        } else {
            empty_down_to(depth - 1, &path, top, kept, too_deep)?;
            fs::remove_dir(path)?;
        }
    }
    Ok(())
}

fn read_plain(path: &Path, most_bytes: u64) -> io::Result<Option<File>> {
    let Some(metadata) = look_at(path)?.filter(Metadata::is_file) else {
        return Ok(None);
    };
    grant(path, &metadata, 0o400)?;
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(most_bytes)
        .read_to_end(&mut bytes)?;
    Ok(Some(File {
        bytes: bytes.into(),
        executable: rights::is_executable(&metadata),
    }))
}

/// Fails rather than cuts: half of a build's output would look like the program's own fault.
fn read_everything(work: &Path, most_bytes: u64) -> io::Result<Files> {
    let too_much = || {
        io::Error::other(format!(
            "there are over {MOST_ENTRIES} files or {} MB",
            most_bytes >> 20
        ))
    };
    let (mut files, mut room, mut entries) = (Files::new(), most_bytes, 0);
    let mut prefixes = vec![String::new()];
    while let Some(prefix) = prefixes.pop() {
        for entry in fs::read_dir(work.join(&prefix))? {
            let entry = entry?;
            entries += 1;
            if entries > MOST_ENTRIES {
                return Err(too_much());
            }
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if open_up_folder(&work.join(&name))? {
                prefixes.push(name + "/");
            } else if let Some(file) = read_plain(&entry.path(), room + 1)? {
                room = room
                    .checked_sub(file.bytes.len() as u64)
                    .ok_or_else(too_much)?;
                files.insert(name, file);
            }
        }
    }
    Ok(files)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::fs::Permissions;
    use std::os::unix::fs::{PermissionsExt, symlink};

    fn fresh() -> (tempfile::TempDir, Folders) {
        let outside = tempfile::tempdir().unwrap();
        let folders = Folders::under(outside.path().join("host"));
        folders.reset().unwrap();
        (outside, folders)
    }

    fn files(entries: &[(&str, &str)]) -> Files {
        entries
            .iter()
            .map(|(name, text)| (name.to_string(), File::plain(text.as_bytes())))
            .collect()
    }

    #[test]
    fn a_runs_own_files_replace_whatever_is_in_their_way() {
        let (_outside, folders) = fresh();
        let base = files(&[("a", "old"), ("b", "file"), ("c/d", "kept")]);
        lay(
            &folders.work,
            &base,
            &files(&[("a", "new"), ("b/e", "folder")]),
        )
        .unwrap();
        let expected = files(&[("a", "new"), ("b/e", "folder"), ("c/d", "kept")]);
        assert_eq!(folders.collect(0).unwrap(), expected);
    }

    #[test]
    fn nothing_is_laid_outside() {
        let (_outside, folders) = fresh();
        assert!(lay(&folders.work, &files(&[("../x", "")]), &Files::new()).is_err());
        assert!(!folders.root.join("x").exists());
    }

    #[test]
    fn links_are_neither_read_nor_wiped_through() {
        let (outside, folders) = fresh();
        let secret = outside.path().join("secret");
        fs::write(&secret, "x").unwrap();
        symlink(&secret, folders.work.join("file")).unwrap();
        symlink(outside.path(), folders.work.join("folder")).unwrap();
        assert!(folders.collect(0).unwrap().is_empty());
        folders.remove().unwrap();
        assert!(secret.exists() && !folders.root.exists());
    }

    #[test]
    fn locked_folders_deeper_than_any_path_are_wiped() {
        let (_outside, folders) = fresh();
        let (chain, next) = (folders.work.join("chain"), folders.work.join("next"));
        fs::create_dir(&chain).unwrap();
        for _ in 0..60 {
            let inner = next.join("n".repeat(200));
            fs::create_dir(&next).unwrap();
            fs::rename(&chain, &inner).unwrap();
            fs::set_permissions(inner, Permissions::from_mode(0o000)).unwrap();
            fs::rename(&next, &chain).unwrap();
        }
        folders.reset().unwrap();
        assert_eq!(fs::read_dir(&folders.work).unwrap().count(), 0);
        assert_eq!(fs::read_dir(&folders.root).unwrap().count(), 4);
    }

    #[test]
    fn a_huge_file_is_refused() {
        let (_outside, folders) = fresh();
        fs::File::create(folders.work.join("big"))
            .unwrap()
            .set_len(ALL_FILES_BYTES + 1)
            .unwrap();
        assert!(folders.collect(0).is_err());
    }
}
