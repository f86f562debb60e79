//! A changed spec, in a temporary file beside the real one until the solution has been tried on it.

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub struct Draft {
    file: NamedTempFile,
    real: PathBuf,
}

impl Draft {
    /// The paths in `text` then mean what they do in the spec at `path`.
    pub fn beside(path: &Path, text: &str) -> std::io::Result<Self> {
        let real = path.canonicalize()?;
        let mut file = tempfile::Builder::new()
            .suffix(".yaml")
            .tempfile_in(real.parent().unwrap_or(&real))?;
        file.write_all(text.as_bytes())?;
        file.as_file()
            .set_permissions(real.metadata()?.permissions())?;
        Ok(Self { file, real })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Puts it in the spec's place.
    pub fn keep(self) -> std::io::Result<()> {
        self.file.as_file().sync_all()?;
        self.file.persist(&self.real)?;
        Ok(())
    }
}
