//! The results of a search as JSON lines: the settings, and then a record for each candidate.

use super::{Outcome, Record, Settings};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

/// More than any line that a search writes.
const MAX_LINE_LEN: u64 = 1 << 16;

/// Why a file cannot take the results of a search.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another process has the file open.
    #[error("another search is writing to the file")]
    Locked,
    /// The line with this number is not what a search writes.
    #[error("line {0} is not a line of search results: {1}")]
    Malformed(usize, serde_json::Error),
    /// The file has these other settings.
    #[error("the file belongs to a search with other settings: {0}")]
    OtherSettings(String),
}

#[derive(Serialize, Deserialize)]
struct Header {
    settings: Settings,
}

/// An exclusively locked results file.
#[derive(Debug)]
pub struct Log {
    file: File,
}

impl Log {
    /// Opens or creates the file at `path`, and returns the outcomes that it has, by index.
    ///
    /// A last record that a crash cut short is removed, so that its candidate is evaluated again.
    ///
    /// # Errors
    ///
    /// If the file is locked or inaccessible, or has anything but results for `settings`. The file
    /// is then unchanged.
    pub fn open(
        path: &Path,
        settings: &Settings,
    ) -> Result<(Self, HashMap<u64, Outcome>), LogError> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => LogError::Locked,
            TryLockError::Error(error) => error.into(),
        })?;
        let mut outcomes = HashMap::new();
        let mut reader = BufReader::new(&file);
        let (mut has_header, mut is_terminated) = (false, true);
        for line_number in 1.. {
            let mut line = Vec::new();
            let line_len = reader.by_ref().take(MAX_LINE_LEN).read_until(b'\n', &mut line)?;
            if line_len == 0 {
                break;
            }
            is_terminated = line.ends_with(b"\n");
            let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&line);
            if text.trim().is_empty() {
                continue;
            }
            if !has_header {
                let header: Header = serde_json::from_str(&text)
                    .map_err(|error| LogError::Malformed(line_number, error))?;
                if header.settings != *settings {
                    return Err(LogError::OtherSettings(text.trim().into()));
                }
                has_header = true;
                continue;
            }
            match serde_json::from_str::<Record>(&text) {
                Ok(record) => _ = outcomes.insert(record.index, record.outcome),
                Err(error) if error.is_eof() && !is_terminated && reader.fill_buf()?.is_empty() => {
                    file.set_len(file.metadata()?.len() - line_len as u64)?;
                    is_terminated = true;
                }
                Err(error) => return Err(LogError::Malformed(line_number, error)),
            }
        }

        let mut log = Self { file };
        if !is_terminated {
            log.file.write_all(b"\n")?;
        }
        if !has_header {
            log.append_line(&Header { settings: settings.clone() })?;
        }
        Ok((log, outcomes))
    }

    /// Appends `record`.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn append(&mut self, record: &Record) -> io::Result<()> {
        self.append_line(record)
    }

    /// One unbuffered write, so that an interrupt needs no handler.
    fn append_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.file.write_all((serde_json::to_string(value)? + "\n").as_bytes())
    }
}
