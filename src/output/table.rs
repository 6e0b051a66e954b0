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
    /// The [`Self::heading`] of a file that has the same columns under other names.
    former_heading: Option<String>,
    pub times: Vec<f64>,
    /// With those after the ones that are kept.
    pub rows_in_file: usize,
    /// Row after row, each with its time.
    values: Vec<f64>,
}

impl KeptRows {
    pub fn none(names: impl IntoIterator<Item = String>) -> Self {
        let header = ["t".to_owned()].into_iter().chain(names.into_iter().map(as_text)).collect();
        Self { header, former_heading: None, times: Vec::new(), rows_in_file: 0, values: Vec::new() }
    }

    /// It also reads a file that has the header of `former`.
    pub fn once(self, former: Self) -> Self {
        Self { former_heading: Some(former.heading()), ..self }
    }

    /// The header, in a form that a spreadsheet's saving does not change.
    pub fn heading(&self) -> String {
        heading(self.header.iter().map(String::as_str))
    }

    /// Takes the rows of `path` up to the time `until`. The file may have been through a spreadsheet. The
    /// later rows are to be dropped, so they too must be the run's, which wrote `rate` of them a second
    /// from the time `start`.
    pub fn read(mut self, path: &Path, rate: f64, start: Option<f64>, until: f64) -> Result<Self> {
        let refuse = |why: String| cannot_go_on(path, &why);
        let text = text_of(path).map_err(refuse)?;
        if text.trim().is_empty() {
            return Ok(self);
        }
        let own = [Some(self.heading()), self.former_heading.clone()];
        let rows = Table::rows_under(&text, &|row| own.contains(&Some(heading(Table::filled(row)))));
        let mut rows =
            rows.ok_or_else(|| refuse(format!("its header is not {}", self.header.join(","))))?.peekable();
        let mut before: Option<f64> = None;
        while let Some((line, row)) = rows.next() {
            let is_last = rows.peek().is_none();
            // A run that was killed may have left half a row, whose time may be cut short too.
            let is_cut = is_last && !text.ends_with('\n');
            if is_cut && row.len() == 1 && row[0].starts_with(|first: char| first.is_ascii_digit()) {
                break;
            }
            let values: Option<Vec<_>> = Table::filled(&row).map(Table::value).collect();
            let values = values.filter(|values| values.len() == self.header.len());
            let time = Table::value(&row[0]).filter(|time| {
                let is_later = time.is_finite() && before.is_none_or(|before| *time > before);
                is_later && (values.is_some() || is_cut && *time > until)
            });
            let time = time.ok_or_else(|| {
                refuse(format!("line {line} is not a later time with a number for each column"))
            })?;
            let steps = before
                .filter(|before| Some(*before) > start)
                .map_or(1.0, |before| (time * rate).round() - (before * rate).round());
            // The frame at a run's end may come early.
            if steps != 1.0 && !(steps == 0.0 && is_last && time > until) {
                return Err(refuse(format!("rows are missing or added before line {line}")));
            }
            if time <= until {
                self.times.push(time);
                self.values.extend(values.into_iter().flatten());
            }
            (self.rows_in_file, before) = (self.rows_in_file + 1, Some(time));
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

pub(super) fn cannot_go_on(path: &Path, why: &str) -> Error {
    Error::input(format!("the run cannot go on in {}: {why}", path.display()))
        .help("put the file back as the run wrote it, or resume into another folder")
}

/// Whether the file is empty, or has a header whose [`KeptRows::heading`] passes.
pub(super) fn has_heading(path: &Path, passes: impl Fn(&str) -> bool) -> bool {
    text_of(path).is_ok_and(|text| {
        text.trim().is_empty()
            || Table::rows_under(&text, &|row| passes(&heading(Table::filled(row)))).is_some()
    })
}

/// Without the zeros that a power cut may leave at the end of a file.
fn text_of(path: &Path) -> Result<String, String> {
    let mut text = Table::text(&files::read(path, u64::MAX - 1)?);
    text.truncate(text.trim_end_matches('\0').len());
    Ok(text)
}

fn heading<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.map(|name| name.trim().trim_start_matches('\'').to_lowercase())).join("\n")
}

fn writer<W: std::io::Write>(file: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(file)
}

fn cells(row: &[f64]) -> impl Iterator<Item = String> {
    let rounded = row.iter().skip(1).map(|&value| text::significant(value, 15));
    row.first().copied().into_iter().chain(rounded).map(text::exact)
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
