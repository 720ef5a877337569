//! Reads text as people save it: UTF-8 with or without a byte-order mark, or UTF-16 with one.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    decode(&fs::read(path)?)
}

/// Fails, naming the line, on bytes in any other encoding.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let mut utf8 = Vec::with_capacity(bytes.len());
    reader(bytes).read_to_end(&mut utf8)?;
    String::from_utf8(utf8).map_err(|error| {
        let readable = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', readable).count() + 1;
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("line {line} is not UTF-8 text; save the file as UTF-8"),
        )
    })
}

/// Streams `source` as UTF-8. Bytes in an unknown encoding pass through for the caller to refuse.
pub fn reader(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}
