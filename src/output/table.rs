//! A CSV file of numbers that grows as a run goes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::text;

pub struct TableFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl TableFile {
    /// The column `t` comes before `names`. A file that is there keeps its rows up to the time `until`,
    /// whose times this returns.
    pub fn open(
        path: &Path,
        names: impl IntoIterator<Item = String>,
        until: f64,
    ) -> Result<(Self, Vec<f64>)> {
        let header: Vec<_> = ["t".to_owned()].into_iter().chain(names.into_iter().map(as_text)).collect();
        let cannot_write = |reason| Error::cannot_write(path, reason);
        let file = File::options().read(true).append(true).create(true).open(path).map_err(cannot_write)?;
        let (bytes, times) = rows_until(&file, &header, until).ok_or_else(|| {
            Error::input(format!("{} is of another scene, or has been edited", path.display()))
                .help("resume into another folder")
        })?;
        File::options().write(true).open(path).and_then(|file| file.set_len(bytes)).map_err(cannot_write)?;
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(file);
        if bytes == 0 {
            writer.write_record(header).map_err(|reason| Error::cannot_write(path, reason))?;
        }
        Ok((Self { path: path.to_owned(), writer }, times))
    }

    /// The rows are in the file when it returns. Beyond 15 digits, a sum shows only its rounding.
    pub fn append(&mut self, rows: &[Vec<f64>]) -> Result<()> {
        let cell = |(column, &value): (usize, &f64)| {
            text::exact(if column == 0 { value } else { text::significant(value, 15) })
        };
        let written =
            rows.iter().try_for_each(|row| self.writer.write_record(row.iter().enumerate().map(cell)));
        written
            .and_then(|()| Ok(self.writer.flush()?))
            .map_err(|reason| Error::cannot_write(&self.path, reason))
    }
}

/// The bytes and the times of the rows up to `until`. `None` for another table.
fn rows_until(mut file: &File, header: &[String], until: f64) -> Option<(u64, Vec<f64>)> {
    let (length, mut last) = (file.metadata().ok()?.len(), [0]);
    // A run that was killed may have left half a row.
    let is_cut =
        file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).is_err() || last != *b"\n";
    file.rewind().ok()?;
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file);
    let (mut row, mut bytes, mut times) = (csv::StringRecord::new(), 0, Vec::new());
    while reader.read_record(&mut row).ok()? && !(is_cut && reader.position().byte() == length) {
        if bytes == 0 {
            row.iter().eq(header).then_some(())?;
        } else {
            match row[0].parse().ok()? {
                time if time > until => break,
                time => times.push(time),
            }
        }
        bytes = reader.position().byte();
    }
    Some((bytes, times))
}

/// A spreadsheet would take a name that does not start with a letter for a formula, a number or a date,
/// and `TRUE` for a value.
fn as_text(name: String) -> String {
    if name.starts_with(char::is_alphabetic) && name.to_lowercase().parse::<bool>().is_err() {
        name
    } else {
        format!("'{name}")
    }
}
