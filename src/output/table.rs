//! A CSV file of numbers that grows as a run goes.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::scene::Table;
use crate::text;

pub struct TableFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl TableFile {
    /// The column `t` comes before `names`.
    pub fn create(path: &Path, names: impl IntoIterator<Item = String>) -> Result<Self> {
        KeptRows::none(names).write_to(path)
    }

    /// The rows are in the file when it returns. Beyond 15 digits, a sum shows only its rounding.
    pub fn append(&mut self, rows: &[Vec<f64>]) -> Result<()> {
        let written = rows.iter().try_for_each(|row| self.writer.write_record(cells(row)));
        written
            .and_then(|()| Ok(self.writer.flush()?))
            .map_err(|reason| Error::cannot_write(&self.path, reason))
    }
}

/// What a table starts with: its header, and the rows of the run so far.
pub(super) struct KeptRows {
    header: Vec<String>,
    pub times: Vec<f64>,
    /// Row after row, each with its time.
    values: Vec<f64>,
}

impl KeptRows {
    pub fn none(names: impl IntoIterator<Item = String>) -> Self {
        let header = ["t".to_owned()].into_iter().chain(names.into_iter().map(as_text)).collect();
        Self { header, times: Vec::new(), values: Vec::new() }
    }

    /// Takes the rows of `path` up to the time `until`. The file may have been through a spreadsheet.
    pub fn read(mut self, path: &Path, until: f64) -> Result<Self> {
        let refuse = |why: String| {
            Error::input(format!("the run cannot go on in {}: {why}", path.display()))
                .help("put the file back as the run wrote it, or resume into another folder")
        };
        let text = Table::text(&files::read(path, u64::MAX - 1).map_err(refuse)?);
        if text.trim().is_empty() {
            return Ok(self);
        }
        let bare = |name: &str| name.trim().trim_start_matches('\'').to_lowercase();
        let is_header =
            |row: &csv::StringRecord| filled(row).map(bare).eq(self.header.iter().map(|name| bare(name)));
        let rows = Table::rows_under(&text, &is_header);
        let mut rows =
            rows.ok_or_else(|| refuse(format!("its header is not {}", self.header.join(","))))?.peekable();
        while let Some((line, row)) = rows.next() {
            let values: Option<Vec<_>> = filled(&row).map(Table::value).collect();
            let (last, time) = (self.times.last().copied(), Table::value(&row[0]));
            // A run that was killed may have left half a row, whose time may be cut short too.
            let is_cut = rows.peek().is_none() && !text.ends_with('\n');
            match values.filter(|values| values.len() == self.header.len()) {
                _ if time.is_some_and(|time| time > until) => break,
                Some(values) if last.is_none_or(|last| values[0] >= last) => {
                    self.times.push(values[0]);
                    self.values.extend(values);
                }
                _ if is_cut => break,
                _ => {
                    return Err(refuse(format!(
                        "line {line} is not a later time with a number for each column"
                    )));
                }
            }
        }
        Ok(self)
    }

    /// Replaces the file in one move, with every row in the same form as those to come.
    pub fn write_to(&self, path: &Path) -> Result<TableFile> {
        files::write_atomically(path, |file| {
            let mut writer = writer(file);
            writer.write_record(&self.header)?;
            self.values.chunks(self.header.len()).try_for_each(|row| writer.write_record(cells(row)))?;
            writer.flush()
        })?;
        let file =
            File::options().append(true).open(path).map_err(|reason| Error::cannot_write(path, reason))?;
        Ok(TableFile { path: path.to_owned(), writer: writer(file) })
    }
}

fn writer<W: std::io::Write>(file: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(file)
}

fn cells(row: &[f64]) -> impl Iterator<Item = String> {
    let rounded = row.iter().skip(1).map(|&value| text::significant(value, 15));
    row.first().copied().into_iter().chain(rounded).map(text::exact)
}

/// A spreadsheet pads rows with empty cells.
fn filled(row: &csv::StringRecord) -> impl Iterator<Item = &str> {
    row.iter().filter(|cell| !cell.is_empty())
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
