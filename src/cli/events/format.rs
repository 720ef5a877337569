//! The three ways to print an event. In each, what others wrote stays text.

use std::io::{self, Write};

use serde_json::Value;

use crate::cli::output::plain;

const CSV_HEADING: [&str; 8] = [
    "timestamp",
    "type",
    "eventSourceId",
    "item",
    "actor",
    "title",
    "ref",
    "id",
];
const TABLE_HEADING: [&str; 6] = ["TIME", "TYPE", "SOURCE", "ITEM", "ACTOR", "TITLE"];
/// Fixed, so that a row can be printed before the next is known.
const TABLE_WIDTHS: [usize; 6] = [24, 25, 14, 12, 18, 80];

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// JSON Lines: each whole event
    #[default]
    Json,
    /// Columns, for reading
    Table,
    /// For a spreadsheet
    Csv,
}

impl Format {
    pub fn write_heading(self, output: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Json => Ok(()),
            Self::Table => write_table_row(output, &TABLE_HEADING),
            Self::Csv => write_csv_row(output, &CSV_HEADING),
        }
    }

    pub fn write_event(self, output: &mut impl Write, json: &str) -> io::Result<()> {
        match self {
            Self::Json => write_json_line(output, json),
            Self::Table => write_table_row(output, &cells(&serde_json::from_str(json)?)),
            Self::Csv => write_csv_row(output, &cells(&serde_json::from_str(json)?)),
        }
    }
}

/// In the order of [`CSV_HEADING`]. An event that failed validation may lack any of them.
fn cells(event: &Value) -> [&str; 8] {
    let first = |pointers: &[&str]| {
        let text = pointers.iter().find_map(|it| event.pointer(it)?.as_str());
        text.unwrap_or_default()
    };
    [
        first(&["/timestamp"]),
        first(&["/type"]),
        first(&["/eventSourceId"]),
        first(&[
            "/payload/issue/number",
            "/payload/pullRequest/number",
            "/payload/tagName",
            "/payload/branch",
            "/payload/ref",
        ]),
        first(&["/actor/displayName", "/actor/login"]),
        first(&[
            "/payload/issue/title",
            "/payload/pullRequest/title",
            "/payload/name",
        ]),
        first(&["/ref"]),
        first(&["/id"]),
    ]
}

/// JSON escapes only the first 32 control characters, and terminals obey others too.
fn write_json_line(output: &mut impl Write, json: &str) -> io::Result<()> {
    let mut rest = json;
    if memchr::memchr2(0x7f, 0xc2, json.as_bytes()).is_some() {
        while let Some((at, control)) = rest.char_indices().find(|it| it.1.is_control()) {
            write!(output, "{}\\u{:04x}", &rest[..at], u32::from(control))?;
            rest = &rest[at + control.len_utf8()..];
        }
    }
    writeln!(output, "{rest}")
}

fn write_table_row(output: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    let fit = |(cell, width): (&&str, usize)| match plain(cell) {
        cell if cell.chars().nth(width).is_some() => format!("{cell:.0$}…", width - 1),
        cell => format!("{cell:width$}"),
    };
    let row: Vec<_> = cells.iter().zip(TABLE_WIDTHS).map(fit).collect();
    writeln!(output, "{}", row.join("  ").trim_end())
}

fn write_csv_row(output: &mut impl Write, cells: &[&str]) -> io::Result<()> {
    // Through a buffer, because the CSV writer's errors would hide a closed pipe.
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(cells.iter().map(|it| defused(&plain(it))))?;
    row.flush()?;
    output.write_all(row.get_ref())
}

/// An apostrophe keeps a spreadsheet from reading a formula. Where lists are written with
/// semicolons, a spreadsheet starts a new cell after one of those too.
fn defused(cell: &str) -> String {
    let defuse = |part: &str| {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split_inclusive(';').map(defuse).collect()
}
