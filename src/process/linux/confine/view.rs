//! The parts of the machine's files that a program may read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

const PREFIXES: &[&str] = &["/", "/usr", "/usr/local"];
const IN_PREFIX: &[&str] = &[
    "bin", "lib", "lib32", "lib64", "libx32", "libexec", "include", "share",
];
/// How the names begin.
const IN_ETC: &[&str] = &[
    "ld.so.",
    "ld-musl",
    "locale",
    "localtime",
    "timezone",
    "alternatives",
    "python",
    "java",
    "crypto-policies",
];
/// Node does not start if it is refused this.
const OPENSSL_SETTINGS: &[&str] = &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];
const MOST_LINKS: usize = 40;

pub const DEVICES: &[&str] = &[
    "/dev/null",
    "/dev/zero",
    "/dev/urandom",
    "/dev/random",
    "/dev/tty",
];

#[derive(Debug, Default)]
pub struct View {
    /// Real paths, parents first. True where reading starts to be allowed, false where it stops again.
    pub borders: BTreeMap<PathBuf, bool>,
    /// The links that lead to them, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    pub fn new(toolchain: &[PathBuf], private: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let mut wanted = BTreeMap::new();
        for path in system_paths().iter().chain(toolchain) {
            wanted.extend(view.follow(path, MOST_LINKS).map(|real| (real, true)));
        }
        wanted.extend(
            private
                .iter()
                .filter_map(|path| Some((path.canonicalize().ok()?, false))),
        );
        for (path, readable) in wanted {
            if view.allows(&path) != readable {
                view.borders.insert(path, readable);
            }
        }
        view
    }

    fn allows(&self, path: &Path) -> bool {
        path.ancestors().find_map(|folder| self.borders.get(folder)) == Some(&true)
    }

    /// Whether something private lies at or below this path.
    pub fn hides_within(&self, path: &Path) -> bool {
        self.borders
            .iter()
            .any(|(border, readable)| !readable && border.starts_with(path))
    }

    /// The real path, if it exists. Notes each link on the way.
    fn follow(&mut self, path: &Path, links_left: usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            let next = real.join(part);
            real = if next.symlink_metadata().ok()?.is_symlink() {
                let target = next.read_link().ok()?;
                let end = self.follow(&real.join(&target), links_left.checked_sub(1)?)?;
                self.links.insert(next, target);
                end
            } else {
                next
            };
        }
        real.is_absolute().then_some(real)
    }
}

fn system_paths() -> Vec<PathBuf> {
    // A /share at the top is a site's shared data, not part of the system.
    let parts = PREFIXES.iter().flat_map(|prefix| {
        IN_PREFIX
            .iter()
            .map(move |part| Path::new(prefix).join(part))
    });
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings.filter(|entry| {
        IN_ETC
            .iter()
            .any(|start| entry.file_name().to_string_lossy().starts_with(start))
    });
    let settings = settings
        .map(|entry| entry.path())
        .chain(OPENSSL_SETTINGS.iter().map(PathBuf::from));
    parts
        .filter(|path| path != Path::new("/share"))
        .chain(settings)
        .collect()
}
