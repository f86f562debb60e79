//! Reads an archive into memory, trusting nothing in it.

mod format;
mod members;
mod seven_zip;
mod tar;
pub mod zip;

use std::io::{BufRead, BufReader, Read, Seek};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

pub use format::{Format, is_archive_name, is_document_name, is_zip_name, stem};
pub use members::clean_path;

use super::limits::{Budget, MAX_BYTES, MAX_DECODER_KB};
use crate::process::{File, Files};
use members::damaged;

pub enum Contents {
    /// The members, without clutter.
    Folder(Files),
    /// A file that was compressed alone, as `main.py.gz` is.
    File(File),
}

/// The content decides the format, as students rename archives. The error gives the cause and the fix.
pub fn read(
    name: &str,
    mut source: impl Read + Seek,
    budget: &mut Budget,
) -> Result<Contents, String> {
    match Format::read(&mut source).map_err(damaged)? {
        Some(Format::Zip) => zip::read(source, budget).map(Contents::Folder),
        // A zip is read from its end, so other data may come first.
        None if is_zip_name(name) => zip::read(source, budget).map(Contents::Folder),
        Some(Format::SevenZip) => seven_zip::read(source, budget).map(Contents::Folder),
        Some(Format::Tar) => read_stream(name, source, budget, |source| Box::new(source)),
        Some(Format::Gzip) => read_stream(name, source, budget, |source| {
            Box::new(GzDecoder::new(source))
        }),
        Some(Format::Bzip2) => read_stream(name, source, budget, |source| {
            Box::new(BzDecoder::new(source))
        }),
        Some(Format::Xz) => read_stream(name, source, budget, |source| {
            Box::new(XzReader::new_mem_limit(source, true, MAX_DECODER_KB))
        }),
        Some(Format::Unsupported(format)) => Err(format!(
            "gradeline does not open {format} archives; unpack it, or hand in a zip"
        )),
        None => Err(
            "it is damaged, or is no archive that gradeline opens; unpack it, or hand in a zip"
                .to_owned(),
        ),
    }
}

/// Reads a tar or a lone file. The stream is read to its end first, where its checksum is.
fn read_stream<R: Read>(
    name: &str,
    source: R,
    budget: &mut Budget,
    decoder: fn(&mut BufReader<R>) -> Box<dyn Read + '_>,
) -> Result<Contents, String> {
    let (mut source, mut bytes) = (BufReader::new(source), Vec::new());
    loop {
        let before = bytes.len();
        let result = decoder(&mut source)
            .take(budget.streamed + 1)
            .read_to_end(&mut bytes);
        budget.stream((bytes.len() - before) as u64)?;
        result.map_err(damaged)?;
        // Another stream may follow, or the zeros with which bsdtar pads its output.
        if matches!(source.fill_buf().map_err(damaged)?, [] | [0, ..]) {
            break;
        }
    }
    if Format::of(&bytes) == Some(Format::Tar) {
        return tar::read(&bytes, budget).map(Contents::Folder);
    }
    let read = budget.read(stem(name), bytes.len() as u64, &bytes[..]);
    let Some(bytes) = read.map_err(damaged)?? else {
        return Err(format!("it holds more than {} MB", MAX_BYTES >> 20));
    };
    Ok(Contents::File(File::plain(bytes)))
}
