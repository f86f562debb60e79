//! Precompiles `<iostream>`, which is half of the time that g++ takes over a small program, and test frameworks.
//!
//! `<iostream>` serves only a file that begins by including that header itself, so it never hides a missing `#include`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use flate2::read::GzDecoder;
use regex::bytes::Regex;
use tempfile::TempDir;

use crate::language::builder::{Builder, words};
use crate::language::paths::OUTPUT;
use crate::process::{self, File, Files};

/// Making it takes as long as this many compiles save.
const USES_BEFORE_MAKING: usize = 3;
/// One may take 100 MB, and students' own flags and test files may each ask for another.
const MOST_HEADERS: usize = 16;

/// Only comments and other standard headers come before it.
static STARTS_WITH_IOSTREAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A(?:\s|//[^\n\\]*\n|/\*(?:[^*]|\*+[^*/])*\*+/|#\s*include\s*<\w+>)*#\s*include\s*<iostream>").expect("a valid pattern")
});

const PREFIX: &str = "gradeline-headers-";

/// The flags, and the header's text.
type Setting = (Vec<String>, String);

pub struct Precompiled {
    /// Compilers can read it.
    folder: TempDir,
    /// Shows later runs that the folder is in use.
    _lock: Option<std::fs::File>,
    headers: Mutex<HashMap<Setting, Header>>,
}

#[derive(Default)]
struct Header {
    uses: usize,
    made: Option<PathBuf>,
}

/// A run that was killed leaves its folder behind. An empty one may be that of a run which has yet to lock it.
fn remove_abandoned(temp_folder: &Path) {
    for entry in temp_folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|it| it.is_dir());
        let is_abandoned = || {
            path.read_dir()
                .is_ok_and(|mut inside| inside.next().is_some())
                && std::fs::File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok())
        };
        if is_ours && is_abandoned() {
            // Another user's stays.
            std::fs::remove_dir_all(&path).ok();
        }
    }
}

impl Precompiled {
    pub fn new() -> Option<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir().ok()?;
        remove_abandoned(folder.path().parent()?);
        let lock = std::fs::File::open(&folder)
            .ok()
            .filter(|it| it.lock().is_ok());
        // A program may run as another user.
        #[cfg(unix)]
        std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .ok()?;
        Some(Self {
            folder,
            _lock: lock,
            headers: Mutex::default(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// What to give `-include` in place of `ours`, for a compile of this source by this command.
    /// It is made without the `students` files.
    pub fn header(
        &self,
        source: &File,
        command: &[String],
        ours: Option<&str>,
        builder: &mut Builder,
        students: &[String],
    ) -> Option<String> {
        if !STARTS_WITH_IOSTREAM.is_match(&source.bytes) {
            return None;
        }
        let ours = ours.map(|ours| format!("#include \"{ours}\"\n"));
        let text = ours.unwrap_or_default() + "#include <iostream>\n";
        self.of_text(&text, command, builder, students, None)
    }

    /// What to give `-include` in place of a header with this text. One of a test framework may include those `framework` files.
    pub fn of_text(
        &self,
        text: &str,
        command: &[String],
        builder: &mut Builder,
        students: &[String],
        framework: Option<&Files>,
    ) -> Option<String> {
        if process::starts_cold() {
            return None;
        }
        let mut headers = self.headers.lock().unwrap_or_else(PoisonError::into_inner);
        let count = headers.values().flat_map(|header| &header.made).count();
        let path = self.folder().join(format!("{count}.h"));
        let header = headers
            .entry((command.to_vec(), text.to_owned()))
            .or_default();
        header.uses += 1;
        if header.uses == USES_BEFORE_MAKING && count < MOST_HEADERS {
            header.made = make(&path, command, text, builder, students, framework).map(|()| path);
        }
        header.made.as_ref().map(|path| path.display().to_string())
    }
}

fn make(
    path: &Path,
    command: &[String],
    text: &str,
    builder: &mut Builder,
    students: &[String],
    framework: Option<&Files>,
) -> Option<()> {
    let (source, mut made) = ("precompiled.h", format!("{OUTPUT}/precompiled.gch"));
    let mut command = [command, &words(["-o", &made, "-x", "c++-header", source])].concat();
    // A framework's is larger than what can be taken out of the sandbox.
    if framework.is_some() {
        command.splice(
            ..0,
            words(["/bin/sh", "-c", r#""$@" && gzip -1 "$0""#, &made]),
        );
        made += ".gz";
    }
    let mut more = framework.cloned().unwrap_or_default();
    more.insert(source.to_owned(), File::plain(text.as_bytes()));
    builder
        .run_without(students, &command, "", &more)
        .ok()
        .filter(|step| step.status == 0)?;
    let made = builder.files().ok()?.remove(&made)?.bytes;
    let mut file = std::fs::File::create(path.with_extension("h.gch")).ok()?;
    match framework {
        Some(_) => std::io::copy(&mut GzDecoder::new(&made[..]), &mut file).ok()?,
        None => std::io::copy(&mut &made[..], &mut file).ok()?,
    };
    // A compiler that cannot use what was made reads the text.
    std::fs::write(path, text).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_serves_only_a_file_that_would_read_the_header_first() {
        let serves = |source: &str| STARTS_WITH_IOSTREAM.is_match(source.as_bytes());
        assert!(serves(
            "/* Lab ** 1 */\n// Ann\n#include <vector>\n#include<iostream>\n"
        ));
        for source in [
            "#include <vector>\n",
            "// #include <iostream>\n",
            "/* #include <iostream> */",
            "#define int long\n#include <iostream>",
            "// \\\n#include <iostream>",
        ] {
            assert!(!serves(source), "{source}");
        }
    }
}
