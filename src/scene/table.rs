//! Tables of numbers under a header, as spreadsheets save them. The one reader for all CSV files.

use super::{LinkedFile, MAX_SECONDS, units};
use crate::text;

const SEPARATORS: [u8; 5] = *b",;\t| ";

/// A title, notes and empty rows may come before the header, up to this many.
const MAX_PREAMBLE: usize = 100;
pub(super) const MAX_FILE_BYTES: u64 = 100_000_000;
const MAX_ROWS: usize = 1_000_000;

pub(super) const TOO_LONG: &str = "it has more than";

/// In place of a name, for a column that is to be left out.
const SKIPPED: &str = "-";

#[derive(Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The line of the file that each row stands on.
    pub lines: Vec<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Column {
    /// In lower case: `x` of `X (m)`, `x [m]` or `x_m`.
    pub name: String,
    /// `s`, `m` or `degrees`, to which the values have been converted; or as typed; or empty.
    pub unit: String,
    pub values: Vec<f64>,
}

/// A row that is not empty, and its line.
type Row = (u64, csv::StringRecord);

/// Where a file's numbers start, and what it says above them.
struct Layout {
    separator: u8,
    first_row: usize,
    /// For each place in a row.
    headings: Vec<Heading>,
}

#[derive(Clone)]
struct Heading {
    name: String,
    unit: String,
    /// Converts the values to `unit`.
    factor: f64,
}

impl Table {
    /// The error says what is wrong with the file.
    pub fn read(file: &LinkedFile) -> Result<Self, String> {
        Self::parse(&file.read(MAX_FILE_BYTES)?, &[])
    }

    /// `names`, if there are any, stand for the header. The error says what is wrong, and on which line.
    pub fn parse(bytes: &[u8], names: &[String]) -> Result<Self, String> {
        let text = Self::text(bytes);
        if text.trim().is_empty() {
            return Err("it is empty".into());
        }
        let layout = if names.is_empty() { Layout::by_header(&text) } else { Layout::by_names(&text, names) };
        let Layout { separator, first_row, headings } = layout?;
        let rows = rows(&text, separator).skip(first_row).filter(|(_, row)| !row[0].starts_with('#'));
        let rows: Vec<_> = rows.take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(format!("{TOO_LONG} {} rows", text::count(MAX_ROWS as u64)));
        }
        let first_named = index_width(&headings, &rows)?;
        let is_named = |place: usize| headings.get(place).is_some_and(|heading| !heading.name.is_empty());
        let numeric: Vec<_> = (0..headings.len())
            .filter(|&place| is_named(place) && !headings[place].is_skipped())
            .filter(|&place| !rows.iter().all(|(_, row)| row.get(place).is_none_or(is_remark)))
            .collect();
        let empty = |Heading { name, unit, .. }| Column { name, unit, values: Vec::new() };
        let columns = numeric.iter().map(|&place| empty(headings[place].clone())).collect();
        let mut table = Self { columns, lines: Vec::new() };
        let mut decimal_marks = Vec::new();
        for (line, row) in rows {
            let mut cells = row.iter().enumerate().skip(first_named);
            if let Some((_, stray)) = cells.find(|(place, cell)| !cell.is_empty() && !is_named(*place)) {
                return Err(format!(
                    "line {line} has `{stray}` under no name; name each column, and a decimal comma needs `;` between the cells"
                ));
            }
            for (column, &place) in table.columns.iter_mut().zip(&numeric) {
                let cell = row.get(place).unwrap_or_default();
                let value = number(cell).map(|number| headings[place].factor * number);
                column.values.push(value.filter(|value| value.is_finite()).ok_or_else(|| {
                    let what = if cell.is_empty() { "an empty cell".into() } else { format!("`{cell}`") };
                    format!("line {line} has {what} for `{}`, which is not a number", column.name)
                })?);
                decimal_marks.extend(
                    cell.chars()
                        .find(|mark| ".,".contains(*mark))
                        .filter(|mark| !decimal_marks.contains(mark)),
                );
                if decimal_marks.len() > 1 {
                    return Err(format!(
                        "line {line} has `{cell}`, but other numbers have the other of point and comma; use one, and no thousands marks"
                    ));
                }
            }
            table.lines.push(line);
        }
        Ok(table)
    }

    /// The csv crate counts lines by their line feeds.
    pub fn text(bytes: &[u8]) -> String {
        encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// For a table whose header is known, as a run's own is.
    pub fn rows_under<'a>(
        text: &'a str,
        is_header: &dyn Fn(&csv::StringRecord) -> bool,
    ) -> Option<impl Iterator<Item = Row> + use<'a>> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut rows = rows(text, separator);
            let has_header = rows.by_ref().take(MAX_PREAMBLE).any(|(_, row)| is_header(&row));
            has_header.then_some(rows)
        })
    }

    /// A spreadsheet pads rows with empty cells.
    pub fn filled(row: &csv::StringRecord) -> impl Iterator<Item = &str> {
        row.iter().filter(|cell| !cell.is_empty())
    }

    /// A cell's number, which need not be finite.
    pub fn value(cell: &str) -> Option<f64> {
        number(cell).or_else(|| cell.parse().ok())
    }
}

impl Column {
    pub const TIME_NAMES: &[&str] = &["t", "time", "timestamp"];

    /// For a column of times, the one at which a run starts: 0, unless the clock starts later than any
    /// run can end, as Unix time does.
    pub fn usual_time_zero(&self) -> f64 {
        self.values.iter().copied().reduce(f64::min).filter(|&first| first > MAX_SECONDS).unwrap_or(0.0)
    }
}

impl Layout {
    fn by_header(text: &str) -> Result<Self, String> {
        let search = |starts_data: &dyn Fn(&Row, &[Heading]) -> bool| {
            preambles(text).find_map(|(separator, rows)| {
                (0..rows.len()).find_map(|first_row| {
                    let headings = header(&rows[..first_row])?;
                    starts_data(&rows[first_row], &headings).then_some(Self {
                        separator,
                        first_row,
                        headings,
                    })
                })
            })
        };
        search(&|row, _| Table::filled(&row.1).next().is_some_and(is_number))
            // A first cell such as a date or `NaN` is then blamed, and not the header.
            .or_else(|| {
                search(&|row, headings| {
                    Table::filled(&row.1).any(is_number) && headings.iter().any(Heading::is_time)
                })
            })
            .ok_or("it has no header of two or more names with numbers below it".into())
    }

    /// A header that the file has all the same still gives the units that `names` leave out.
    fn by_names(text: &str, names: &[String]) -> Result<Self, String> {
        let mut headings: Vec<_> = names.iter().map(|name| Heading::new(name, "")).collect();
        let used: Vec<_> = (0..names.len()).filter(|&place| !headings[place].is_skipped()).collect();
        let [first, second, ..] = used[..] else {
            return Err("`columns` names fewer than two of its columns".into());
        };
        let has_number = |(_, row): &Row, place| row.get(place).is_some_and(is_number);
        let (separator, rows) = preambles(text)
            .find(|(_, rows)| rows.iter().any(|row| has_number(row, first) && has_number(row, second)))
            .ok_or("it has no row with numbers in the places that `columns` names")?;
        let first_row = rows.iter().take_while(|row| !has_number(row, first)).count();
        for (given, own) in headings.iter_mut().zip(header(&rows[..first_row]).unwrap_or_default()) {
            if given.unit.is_empty() && units::known(&own.unit).is_some() {
                (given.unit, given.factor) = (own.unit, own.factor);
            }
        }
        Ok(Self { separator, first_row, headings })
    }
}

impl Heading {
    /// `below` is its cell in a row of units.
    fn new(typed: &str, below: &str) -> Self {
        let typed = typed.to_lowercase();
        // What pandas calls an index column once it has read it back.
        let typed = if typed.starts_with("unnamed: ") { "" } else { typed.trim_start_matches(['#', ' ']) };
        let (name, rest) =
            typed.split_at(typed.find(['(', '[', '_', '/', ' ', '\u{a0}', '\n']).unwrap_or(typed.len()));
        let rest = rest.trim_start_matches(['_', '/']);
        let known = match (units::after_name(rest), units::known(below)) {
            (own, Some(("", _))) | (Some(("", _)), own) => own,
            (own, below) => own.filter(|_| own == below),
        };
        let as_typed = format!("{} {}", units::bare(rest), units::bare(below));
        let (unit, factor) = known.unwrap_or((as_typed.trim(), 1.0));
        Self { name: name.to_owned(), unit: unit.to_owned(), factor }
    }

    fn is_time(&self) -> bool {
        Column::TIME_NAMES.contains(&self.name.as_str())
    }

    fn is_skipped(&self) -> bool {
        self.name == SKIPPED
    }
}

/// The first rows as each separator parts them.
fn preambles(text: &str) -> impl Iterator<Item = (u8, Vec<Row>)> {
    SEPARATORS.into_iter().map(|separator| (separator, rows(text, separator).take(MAX_PREAMBLE).collect()))
}

/// What the last of the rows `above` the numbers say: names, and perhaps a row of units below them.
fn header(above: &[Row]) -> Option<Vec<Heading>> {
    let are_words = |row: &Row| !Table::filled(&row.1).any(is_number);
    let are_names = |row: &Row| Table::filled(&row.1).count() >= 2 && are_words(row);
    let are_units = |(_, names): &Row, (_, row): &Row| {
        let is_unit_of_time = |(name, cell)| {
            Heading::new(name, "").is_time() && units::known(cell).is_some_and(|(unit, _)| unit == "s")
        };
        row.iter().all(|cell| units::after_name(cell).is_some()) || names.iter().zip(row).any(is_unit_of_time)
    };
    let (names, units) = match above {
        [.., names, units] if are_names(names) && are_words(units) && are_units(names, units) => {
            (names, Some(&units.1))
        }
        [.., names] if are_names(names) => (names, None),
        _ => return None,
    };
    let below = |place| units.and_then(|units| units.get(place)).unwrap_or_default();
    Some(names.1.iter().enumerate().map(|(place, name)| Heading::new(name, below(place))).collect())
}

/// How many columns with no name come first. pandas and R number the rows there.
fn index_width(headings: &[Heading], rows: &[Row]) -> Result<usize, String> {
    let width = headings.iter().take_while(|heading| heading.name.is_empty()).count();
    let is_fraction = |cell: &str| number(cell).is_some_and(|number| number.fract() != 0.0);
    if !headings.iter().any(Heading::is_time)
        && rows.iter().any(|(_, row)| row.iter().take(width).any(is_fraction))
    {
        return Err("its first column has no name; if it holds the times, call it `t`".into());
    }
    Ok(width)
}

/// A column of words is remarks.
fn is_remark(cell: &str) -> bool {
    !cell.starts_with(|first: char| first.is_numeric() || "+-−.,(#".contains(first))
        && cell.parse::<f64>().is_err()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(move |record| {
        // A record's position is before the empty lines that lead to it.
        let (line, byte) =
            record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let line = line + text[byte..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
        // Spaces line columns up, so several count as one.
        (
            line,
            if separator == b' ' {
                record.iter().filter(|cell| !["", "#"].contains(cell)).collect()
            } else {
                record
            },
        )
    });
    rows.filter(|(_, record): &Row| record.iter().any(|cell| !cell.is_empty()))
}

fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}
