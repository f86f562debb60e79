//! What a submission may hold: how much, and which names are clutter.

use std::io::{self, Read};

use super::names::split_extension;
use crate::language::notebook;
use crate::text::base_name;

const MAX_WHOLE_NOTEBOOK: u64 = 1 << 20;
pub const MAX_BYTES: u64 = 32 << 20;
pub const MAX_FILES: usize = 2_000;
pub const MAX_PATH_DEPTH: usize = 20;
pub const MAX_ARCHIVE_DEPTH: usize = 3;
/// A tar or a 7z cannot be read in part, so this counts its clutter too.
pub const MAX_STREAMED_BYTES: u64 = 128 << 20;
/// The memory that an archive may ask for. The highest presets of xz and 7-Zip fit.
pub const MAX_DECODER_KB: u32 = 300 << 10;
/// The longest name that common file systems store.
pub const MAX_NAME_BYTES: usize = 255;

/// Marks the folder that holds it as a Python virtual environment.
pub const ENVIRONMENT_MARKER: &str = "pyvenv.cfg";

/// The extensions of what Visual Studio and MinGW make beside a program, which is often far larger than its source.
const PRODUCTS: &[&str] = &[
    "exe", "iobj", "ipch", "ipdb", "idb", "ilk", "pch", "pdb", "sdf", "gch",
];

const FIX: &str = "hand in only the program and the files it needs";

const JUNK: &[&str] = &[
    ".git",
    ".gradeline",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "node_modules",
    ".idea",
    ".vscode",
    ".vs",
    ".settings",
    ".metadata",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
];

pub fn is_junk(name: &str) -> bool {
    // macOS keeps a file's attributes under the first, and Emacs its lock under the second.
    name.starts_with("._")
        || name.starts_with(".#")
        || JUNK.iter().any(|junk| junk.eq_ignore_ascii_case(name))
}

pub fn check_depth(path: &str) -> Result<(), String> {
    if path.split('/').count() > MAX_PATH_DEPTH {
        return Err(format!(
            "{path:?} lies more than {MAX_PATH_DEPTH} folders deep; move it nearer the top"
        ));
    }
    Ok(())
}

/// Saved outputs never count, so a large notebook is kept without them. Of a large broken one, the start is kept.
fn read_notebook(mut source: impl Read, bytes: &mut Vec<u8>) -> io::Result<()> {
    if source
        .by_ref()
        .take(MAX_WHOLE_NOTEBOOK)
        .read_to_end(bytes)? as u64
        == MAX_WHOLE_NOTEBOOK
    {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if let Some(cells) = notebook::without_outputs(start.chain(source.take(MAX_STREAMED_BYTES)))
        {
            *bytes = cells;
        }
    }
    Ok(())
}

/// The room that is left.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub bytes: u64,
    pub files: usize,
    pub streamed: u64,
    /// For what compilers make. What does not fit is kept as an empty file.
    pub products: u64,
}

impl Budget {
    pub const SUBMISSION: Self = Self {
        bytes: MAX_BYTES,
        files: MAX_FILES,
        streamed: MAX_STREAMED_BYTES,
        products: MAX_BYTES,
    };

    /// Counts bytes that have to be decompressed, whether or not they are kept.
    pub fn stream(&mut self, bytes: u64) -> Result<(), String> {
        let fits = bytes <= self.streamed;
        self.streamed = self.streamed.saturating_sub(bytes);
        if !fits {
            return Err(format!(
                "it unpacks to more than {} MB; {FIX}",
                MAX_STREAMED_BYTES >> 20
            ));
        }
        Ok(())
    }

    fn read_product(&mut self, source: impl Read) -> io::Result<Vec<u8>> {
        let (room, mut bytes) = (self.products, Vec::new());
        let size = source.take(room + 1).read_to_end(&mut bytes)? as u64;
        self.files -= 1;
        self.products = room.saturating_sub(size);
        Ok(if size > room { Vec::new() } else { bytes })
    }

    /// Reads one file, counting the bytes that arrive and not a declared size. The inner error says which limit it broke.
    pub fn read(
        &mut self,
        path: &str,
        mut source: impl Read,
    ) -> io::Result<Result<Vec<u8>, String>> {
        if self.files == 0 {
            return Ok(Err(format!("there are more than {MAX_FILES} files; {FIX}")));
        }
        if PRODUCTS.contains(&split_extension(base_name(path)).1) {
            return self.read_product(source).map(Ok);
        }
        let (room, mut bytes) = (self.bytes, Vec::new());
        let result = match notebook::is_notebook_name(path) {
            true => read_notebook(&mut source, &mut bytes),
            false => source.take(room + 1).read_to_end(&mut bytes).map(drop),
        };
        self.files -= 1;
        self.bytes = room.saturating_sub(bytes.len() as u64);
        result?;
        Ok(if bytes.len() as u64 > room {
            Err(format!(
                "{path:?} takes the files past {} MB; {FIX}",
                MAX_BYTES >> 20
            ))
        } else {
            Ok(bytes)
        })
    }
}
