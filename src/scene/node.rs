//! TOML as a tree in which every key and value remembers where it was written.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Place, Result, Source};

#[derive(Clone, Debug)]
pub struct Node {
    pub data: Data,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Data {
    Number(f64),
    Text(String),
    Flag(bool),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// In lower case: keys may be typed in any.
    pub key: String,
    pub place: Place,
    pub node: Node,
}

impl Node {
    pub fn parse_document(source: &Arc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let reason = error.message().trim_end();
            let help = if reason.contains("escape") || reason.contains("unicode") {
                "write a path with /, or in 'single quotes'"
            } else {
                "write `key = value` with decimals as in 0.5, words in \"quotes\", and each key and [section] once"
            };
            Error::input(format!("this is not valid TOML: {reason}")).help(help)
                .at(&Place { source: source.clone(), span: error.span() })
        })?;
        Ok(Self {
            data: table_data(table.get_ref(), source, 0),
            place: Place { source: source.clone(), span: None },
        })
    }

    /// `None` if that part of the source is no TOML value.
    pub fn parse_value(source: &Arc<Source>, span: Range<usize>) -> Option<Self> {
        Some(Self::convert(&DeValue::parse(&source.text[span.clone()]).ok()?, source, span.start))
    }

    /// The text that the user wrote for this value.
    pub fn as_written(&self) -> &str {
        self.place.span.clone().map_or("", |span| &self.place.source.text[span])
    }

    /// A lone value is a list of one.
    pub fn as_list(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    /// A table's value by key, or a list's by index.
    pub fn child(&self, key: &str) -> Option<&Self> {
        match &self.data {
            Data::Table(entries) => entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node),
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    fn convert(value: &Spanned<DeValue>, source: &Arc<Source>, offset: usize) -> Self {
        let data = match value.get_ref() {
            DeValue::String(text) => Data::Text(text.to_string()),
            DeValue::Datetime(moment) => Data::Text(moment.to_string()),
            DeValue::Integer(integer) => Data::Number(
                i128::from_str_radix(integer.as_str(), integer.radix()).map_or(f64::INFINITY, |n| n as f64),
            ),
            DeValue::Float(float) => Data::Number(float.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Data::Flag(*flag),
            DeValue::Array(items) => {
                Data::List(items.iter().map(|item| Self::convert(item, source, offset)).collect())
            }
            DeValue::Table(table) => table_data(table, source, offset),
        };
        Self { data, place: place(source, value.span(), offset) }
    }
}

fn table_data(table: &DeTable, source: &Arc<Source>, offset: usize) -> Data {
    let entries = table.iter().map(|(key, value)| Entry {
        key: key.get_ref().to_lowercase(),
        place: place(source, key.span(), offset),
        node: Node::convert(value, source, offset),
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| entry.place.span.as_ref().map(|span| span.start));
    Data::Table(entries)
}

fn place(source: &Arc<Source>, span: Range<usize>, offset: usize) -> Place {
    Place { source: source.clone(), span: Some(span.start + offset..span.end + offset) }
}
