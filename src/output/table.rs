//! A CSV file of numbers that grows as a run goes.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::text;

pub struct TableFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl TableFile {
    /// The column `t` comes before `names`.
    pub fn create(path: &Path, names: impl IntoIterator<Item = String>) -> Result<Self> {
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_path(path)
            .map_err(|reason| Error::cannot_write(path, reason))?;
        writer
            .write_record(["t".to_owned()].into_iter().chain(names.into_iter().map(as_text)))
            .map_err(|reason| Error::cannot_write(path, reason))?;
        Ok(Self { path: path.to_owned(), writer })
    }

    /// The rows are in the file when it returns. All but the first column are single precision.
    pub fn append(&mut self, rows: &[Vec<f64>]) -> Result<()> {
        let cell = |(column, &value): (usize, &f64)| {
            text::exact(text::significant(value, if column == 0 { 14 } else { 8 }))
        };
        let written =
            rows.iter().try_for_each(|row| self.writer.write_record(row.iter().enumerate().map(cell)));
        written
            .and_then(|()| Ok(self.writer.flush()?))
            .map_err(|reason| Error::cannot_write(&self.path, reason))
    }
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
