//! Reads no more of a user's file than could be meant, whatever size it claims.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

pub fn read_file(path: &Path, most_megabytes: u64) -> io::Result<Vec<u8>> {
    read_all(File::open(path)?, most_megabytes)
}

pub fn read_all(source: impl Read, most_megabytes: u64) -> io::Result<Vec<u8>> {
    let (most, mut bytes) = (most_megabytes << 20, Vec::new());
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let problem =
            format!("it is larger than {most_megabytes} MB; check that it is the right file");
        return Err(io::Error::new(ErrorKind::FileTooLarge, problem));
    }
    Ok(bytes)
}
