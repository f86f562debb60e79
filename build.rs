//! Names the build by its source, so that stored results are graded again after any change to gradeline.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if path.extension().is_some_and(|extension| extension != "pyc") {
            fs::read(path)?.hash(hasher);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    // The specs are embedded, and cargo does not see the files that a macro reads.
    println!("cargo::rerun-if-changed=specs");
    println!("cargo::rerun-if-changed=src");
    let mut hasher = DefaultHasher::new();
    hash_folder(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=GRADELINE_BUILD={:016x}", hasher.finish());
    Ok(())
}
