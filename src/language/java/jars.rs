//! Code that comes compiled: jars, and the instructor's class files.

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use zip::ZipArchive;

use super::class_file::ClassFile;
use super::outline::Outline;
use crate::language::paths::{OUTPUT, split_path};
use crate::language::source::{Sources, text_of};
use crate::process::{File, Files};
use crate::text::base_name;

pub const SYSTEM_JARS: &str = "/usr/share/java";
static ARTIFACT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<artifactId>\s*(\w[\w.-]*)|["'][\w.-]+:(\w[\w.-]*)[:"']"#)
        .expect("a valid pattern")
});

const MOST_ENTRY_BYTES: u64 = 4 << 20;

#[derive(Debug)]
pub struct Libraries {
    /// By their paths in the work folder.
    pub provided_jars: Files,
    pub own_jars: Files,
    /// By the paths that their names demand.
    pub classes: Files,
}

impl Libraries {
    pub fn of(sources: &Sources) -> Self {
        let class = |file: &File| {
            Some((
                format!("{}.class", ClassFile::read(&file.bytes)?.name()?),
                file.clone(),
            ))
        };
        Self {
            provided_jars: jars_among(&sources.provided),
            own_jars: jars_among(&sources.files),
            classes: sources.provided.values().filter_map(class).collect(),
        }
    }

    /// Whether they hold the package or the class with this full name.
    pub fn have(&self, name: &str) -> bool {
        let wanted = name.replace('.', "/");
        let is_within = |path: &str| {
            let path = path.replace('$', "/");
            let rest = path.strip_prefix(&wanted);
            rest.is_some_and(|rest| rest.starts_with(['/', '.']))
        };
        let mut jars = self.jars().filter_map(|(_, file)| Jar::open(file));
        self.classes.keys().any(|path| is_within(path)) || jars.any(|jar| jar.has_any(is_within))
    }

    /// In the order of the class path, where the instructor's come first.
    pub fn jars(&self) -> impl Iterator<Item = (&String, &File)> {
        self.provided_jars.iter().chain(&self.own_jars)
    }
}

/// A class path cannot hold a name with its separator in it.
pub fn jars_among(files: &Files) -> Files {
    let separator = if cfg!(windows) { ';' } else { ':' };
    let mut jars = files.clone();
    jars.retain(|name, _| name.ends_with(".jar") && !name.contains(separator));
    jars
}

/// The system's jars that a Maven or Gradle file asks for and that these sources import from, by their paths in the work folder.
pub fn declared(files: &Files, sources: &[&Outline], system: &Path) -> Files {
    let is_build_file =
        |path: &str| ["pom.xml", "build.gradle", "build.gradle.kts"].contains(&base_name(path));
    let texts = files.iter().filter(|(path, _)| is_build_file(path));
    let text: String = texts.map(|(_, file)| text_of(file)).collect();
    let names = ARTIFACT
        .captures_iter(&text)
        .map(|found| found.extract::<1>().1[0]);
    // JUnit is found in its own way.
    let names = BTreeSet::from_iter(names.filter(|name| !name.contains("junit")));
    let is_imported = |entry: &str| {
        let import = format!(" {}.", split_path(entry).0.replace('/', "."));
        entry.contains('/')
            && entry.ends_with(".class")
            && sources.iter().any(|source| source.text.contains(&import))
    };
    let jar = |name| {
        let file = File::plain(std::fs::read(system.join(format!("{name}.jar"))).ok()?);
        let is_used = Jar::open(&file)?.has_any(is_imported);
        is_used.then(|| (format!("{OUTPUT}/libraries/{name}.jar"), file))
    };
    names.into_iter().filter_map(jar).collect()
}

pub struct Jar<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Jar<'a> {
    pub fn open(file: &'a File) -> Option<Self> {
        ZipArchive::new(Cursor::new(&file.bytes[..])).ok().map(Self)
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.index_for_name(path).is_some()
    }

    pub fn has_any(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.0.file_names().flatten().any(|name| is_wanted(&name))
    }

    pub fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0
            .by_name(path)
            .ok()?
            .take(MOST_ENTRY_BYTES)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes).filter(|bytes| (bytes.len() as u64) < MOST_ENTRY_BYTES)
    }

    /// The JVM refuses a package of a signed or sealed jar if a part of it comes from elsewhere.
    pub fn is_sealed(&mut self) -> bool {
        let manifest = self.read("META-INF/MANIFEST.MF").unwrap_or_default();
        String::from_utf8_lossy(&manifest).contains("Sealed: true")
            || self.has_any(|name| name.ends_with(".SF"))
    }
}
