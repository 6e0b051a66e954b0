//! Tables of numbers under a header, as spreadsheets save them. The one reader for all CSV files.

use super::LinkedFile;
use crate::text;

const SEPARATORS: [u8; 5] = *b",;\t| ";

/// A title, notes and empty rows may come before the header, up to this many.
const MAX_PREAMBLE: usize = 100;
const MAX_FILE_BYTES: u64 = 100_000_000;
const MAX_ROWS: usize = 1_000_000;

/// How each unit is typed, the unit that it is converted to, and the factor.
const UNITS: [(&[&str], &str, f64); 8] = [
    (&["", "-"], "", 1.0),
    (&["s", "sec", "seconds"], "s", 1.0),
    (&["ms"], "s", 1e-3),
    (&["m", "metres", "meters"], "m", 1.0),
    (&["cm"], "m", 1e-2),
    (&["mm"], "m", 1e-3),
    (&["deg", "degrees", "°"], "degrees", 1.0),
    (&["rad", "radians"], "degrees", 180.0 / std::f64::consts::PI),
];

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

impl Table {
    /// The error says what is wrong with the file.
    pub fn read(file: &LinkedFile) -> Result<Self, String> {
        Self::parse(&file.read(MAX_FILE_BYTES)?)
    }

    /// The error says what is wrong, and on which line.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = Self::text(bytes);
        let found = SEPARATORS.iter().find_map(|&separator| Some((separator, header_row(&text, separator)?)));
        let (separator, header_index) = found.ok_or(if text.trim().is_empty() {
            "it is empty"
        } else {
            "it has no header of two or more names with numbers below it"
        })?;
        let mut rows = rows(&text, separator).skip(header_index).peekable();
        let header = rows.next().unwrap_or_default().1;
        let units = rows.next_if(is_of_units).unwrap_or_default().1;
        let rows: Vec<_> = rows.filter(|(_, row)| !row[0].starts_with('#')).take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(format!("it has more than {} rows", text::count(MAX_ROWS as u64)));
        }
        let named: Vec<_> = (0..header.len()).filter(|&place| !header[place].is_empty()).collect();
        // A column of words is remarks.
        let is_remark = |cell: &str| {
            !cell.starts_with(|first: char| first.is_numeric() || "+-−.,(#".contains(first))
                && cell.parse::<f64>().is_err()
        };
        let numeric: Vec<_> = named
            .iter()
            .copied()
            .filter(|&place| !rows.iter().all(|(_, row)| row.get(place).is_none_or(is_remark)))
            .collect();
        let (columns, factors): (_, Vec<_>) = numeric
            .iter()
            .map(|&place| {
                Column::named(&format!("{} {}", &header[place], units.get(place).unwrap_or_default()))
            })
            .unzip();
        let mut table = Self { columns, lines: Vec::new() };
        let mut decimal_marks = Vec::new();
        for (line, row) in rows {
            if let Some((_, stray)) = row
                .iter()
                .enumerate()
                .find(|(place, cell)| !cell.is_empty() && named.binary_search(place).is_err())
            {
                return Err(format!(
                    "line {line} has `{stray}` under no name; a decimal comma needs `;` between the cells"
                ));
            }
            for ((column, &place), factor) in table.columns.iter_mut().zip(&numeric).zip(&factors) {
                let cell = row.get(place).unwrap_or_default();
                column.values.push(
                    factor
                        * number(cell).ok_or_else(|| {
                            let what =
                                if cell.is_empty() { "an empty cell".into() } else { format!("`{cell}`") };
                            format!("line {line} has {what} for `{}`, which is not a number", column.name)
                        })?,
                );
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
}

impl Column {
    /// With the factor that converts its values.
    fn named(heading: &str) -> (Self, f64) {
        let heading = heading.to_lowercase();
        let heading = heading.trim_start_matches(['#', ' ']);
        let (name, unit) =
            heading.split_once(['(', '[', '_', '/', ' ', '\u{a0}', '\n']).unwrap_or((heading, ""));
        let (unit, factor) = known_unit(unit).unwrap_or((unit.trim(), 1.0));
        (Self { name: name.to_owned(), unit: unit.to_owned(), values: Vec::new() }, factor)
    }
}

fn known_unit(typed: &str) -> Option<(&'static str, f64)> {
    let typed = typed.trim_matches(|mark: char| mark.is_whitespace() || "()[]".contains(mark)).to_lowercase();
    UNITS.iter().find(|(names, ..)| names.contains(&typed.as_str())).map(|&(_, unit, factor)| (unit, factor))
}

fn is_of_units((_, row): &Row) -> bool {
    row.iter().all(|cell| known_unit(cell).is_some())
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

/// The last row of names before the first row of numbers. A row of units may stand between them.
fn header_row(text: &str, separator: u8) -> Option<usize> {
    let rows: Vec<_> =
        rows(text, separator).take(MAX_PREAMBLE).enumerate().filter(|(_, row)| !is_of_units(row)).collect();
    let filled = |row: &Row| {
        row.1.iter().filter(|cell| !cell.is_empty()).map(|cell| number(cell).is_some()).collect::<Vec<_>>()
    };
    rows.windows(2).find_map(|pair| {
        let (names, numbers) = (filled(&pair[0].1), filled(&pair[1].1));
        (names.len() >= 2 && !names.contains(&true) && numbers[0]).then_some(pair[0].0)
    })
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

/// For a table whose header is known, as a run's own is.
impl Table {
    /// The csv crate counts lines by their line feeds.
    pub fn text(bytes: &[u8]) -> String {
        encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Each with its line.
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

    /// A cell's number, which need not be finite.
    pub fn value(cell: &str) -> Option<f64> {
        number(cell).or_else(|| cell.parse().ok())
    }
}
