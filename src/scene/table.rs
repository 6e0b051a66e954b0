//! Tables of numbers under a header, as spreadsheets save them. The one reader for all CSV files.

use crate::text;

const SEPARATORS: [u8; 5] = *b",;\t| ";

/// A title, notes and empty rows may come before the header, up to this many.
const MAX_PREAMBLE: usize = 100;
const MAX_ROWS: usize = 1_000_000;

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
    /// Empty if the header gives none.
    pub unit: String,
    pub values: Vec<f64>,
}

/// A row that is not empty, and its line.
type Row = (u64, csv::StringRecord);

impl Table {
    /// The error says what is wrong, and on which line.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        // The csv crate counts lines by their line feeds.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let found = SEPARATORS.iter().find_map(|&separator| Some((separator, header_row(&text, separator)?)));
        let (separator, header_index) = found.ok_or(if text.trim().is_empty() {
            "it is empty"
        } else {
            "it has no header of two or more names with numbers below it"
        })?;
        let mut rows = rows(&text, separator).skip(header_index);
        let header = rows.next().unwrap_or_default().1;
        let named: Vec<_> = (0..header.len()).filter(|&place| !header[place].is_empty()).collect();
        let mut table = Self {
            columns: named.iter().map(|&place| Column::named(&header[place])).collect(),
            lines: Vec::new(),
        };
        let mut decimal_marks = Vec::new();
        for (line, row) in rows.filter(|(_, row)| !row[0].starts_with('#')) {
            if let Some((_, stray)) = row
                .iter()
                .enumerate()
                .find(|(place, cell)| !cell.is_empty() && named.binary_search(place).is_err())
            {
                return Err(format!(
                    "line {line} has `{stray}` under no name; a decimal comma needs `;` between the cells"
                ));
            }
            for (column, &place) in table.columns.iter_mut().zip(&named) {
                let cell = row.get(place).unwrap_or_default();
                column.values.push(number(cell).ok_or_else(|| {
                    format!("line {line} has `{cell}` for `{}`, which is not a number", column.name)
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
            if table.lines.len() > MAX_ROWS {
                return Err(format!("it has more than {} rows", text::count(MAX_ROWS as u64)));
            }
        }
        Ok(table)
    }
}

impl Column {
    fn named(heading: &str) -> Self {
        let heading = heading.to_lowercase();
        let heading = heading.trim_start_matches(['#', ' ']);
        let (name, unit) =
            heading.split_once(['(', '[', '_', '/', ' ', '\u{a0}', '\n']).unwrap_or((heading, ""));
        Self {
            name: name.to_owned(),
            unit: unit.trim_matches(|mark: char| mark.is_whitespace() || "()[]".contains(mark)).to_owned(),
            values: Vec::new(),
        }
    }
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

/// The last row of names before the first row of numbers.
fn header_row(text: &str, separator: u8) -> Option<usize> {
    let rows: Vec<_> = rows(text, separator).take(MAX_PREAMBLE).collect();
    let filled = |row: &Row| {
        row.1.iter().filter(|cell| !cell.is_empty()).map(|cell| number(cell).is_some()).collect::<Vec<_>>()
    };
    rows.windows(2).position(|pair| {
        let (names, numbers) = (filled(&pair[0]), filled(&pair[1]));
        names.len() >= 2 && !names.contains(&true) && numbers[0]
    })
}

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}
