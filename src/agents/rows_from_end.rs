//! Reads a transcript's rows from the last to the first.
//!
//! A transcript can be very large, and so can one row. One small buffer looks for line ends,
//! and a row is read whole only if its first bytes show that it may matter.

use super::transcript::is_bookkeeping;
use std::io::{self, Read, Seek, SeekFrom};
use std::mem;
use std::ops::Range;

const CHUNK_BYTES: u64 = 16 << 10;
/// Enough of a row to tell its type.
const OPENING_BYTES: usize = 32;

pub(super) struct RowsFromEnd<F> {
    file: F,
    /// The search does not go on past this offset.
    earliest: u64,
    /// What is left to search of the bytes that were read from `chunk_start`.
    chunk: Vec<u8>,
    chunk_start: u64,
    /// Where the next row ends.
    row_end: u64,
}

impl<F: Read + Seek> RowsFromEnd<F> {
    /// Looks at about the last `max_bytes` of the file.
    pub fn new(mut file: F, max_bytes: u64) -> io::Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        Ok(Self {
            file,
            earliest: length.saturating_sub(max_bytes),
            chunk: Vec::new(),
            chunk_start: length,
            row_end: length,
        })
    }

    /// The next row that is not bookkeeping.
    pub fn next_row(&mut self) -> io::Result<Option<Vec<u8>>> {
        while let Some(place) = self.next_place()? {
            if place.is_empty() {
                continue;
            }
            let length = (place.end - place.start) as usize;
            let mut row = vec![0; length.min(OPENING_BYTES)];
            read_from(&mut self.file, place.start, &mut row)?;
            if is_bookkeeping(&row) {
                continue;
            }
            row.resize(length, 0);
            read_from(&mut self.file, place.start, &mut row)?;
            return Ok(Some(row));
        }
        Ok(None)
    }

    fn next_place(&mut self) -> io::Result<Option<Range<u64>>> {
        loop {
            if let Some(line_end) = memchr::memrchr(b'\n', &self.chunk) {
                self.chunk.truncate(line_end);
                let start = self.chunk_start + line_end as u64 + 1;
                return Ok(Some(self.take_from(start)));
            }
            let is_first_row = self.chunk_start == 0 && self.row_end > 0;
            if is_first_row {
                return Ok(Some(self.take_from(0)));
            }
            if self.chunk_start <= self.earliest {
                return Ok(None);
            }
            self.read_earlier_chunk()?;
        }
    }

    fn take_from(&mut self, start: u64) -> Range<u64> {
        start..mem::replace(&mut self.row_end, start)
    }

    fn read_earlier_chunk(&mut self) -> io::Result<()> {
        let length = CHUNK_BYTES.min(self.chunk_start);
        self.chunk_start -= length;
        self.chunk.resize(length as usize, 0);
        read_from(&mut self.file, self.chunk_start, &mut self.chunk)
    }
}

fn read_from(file: &mut (impl Read + Seek), offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, max_bytes: u64) -> Vec<String> {
        let mut rows = RowsFromEnd::new(io::Cursor::new(text), max_bytes).unwrap();
        let mut found = Vec::new();
        while let Some(row) = rows.next_row().unwrap() {
            found.push(String::from_utf8(row).unwrap());
        }
        found
    }

    #[test]
    fn rows_come_last_first_whatever_their_length() {
        let long = "x".repeat(3 * CHUNK_BYTES as usize) + "\n";
        let text = format!("first\n{long}{{\"type\":\"mode\"}}\nhalf writ");
        assert_eq!(rows(&text, u64::MAX), ["half writ", &long, "first\n"]);
        assert_eq!(rows(&text, CHUNK_BYTES), ["half writ"]);
        assert!(rows("", u64::MAX).is_empty());
    }
}
