//! The three ways to print an event. In each, what others wrote stays text.

use std::io::{self, Write};

use serde::Deserialize;

use crate::cli::output::plain;
use crate::event::{Actor, Summary, Texts};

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
const TABLE_HEADING: [&str; 5] = ["TIME", "TYPE", "SOURCE", "ITEM", "SUMMARY"];
/// Fixed, so that a row can be printed before the next is known.
const TABLE_WIDTHS: [usize; 5] = [24, 25, 14, 12, 160];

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
        if matches!(self, Self::Json) {
            return write_json_line(output, json);
        }
        let event: Columns = serde_json::from_str(json)?;
        let texts = Texts::of(json.as_bytes());
        let (time, source) = (event.timestamp.as_str(), event.event_source_id.as_str());
        let (kind, item) = (event.r#type.as_str(), texts.key().unwrap_or_default());
        if matches!(self, Self::Table) {
            let summary = Summary::of(json.as_bytes()).to_string();
            return write_table_row(output, &[time, kind, source, item, &summary]);
        }
        let actor = event.actor.and_then(|it| it.display_name.or(it.login));
        let (actor, title) = (actor.unwrap_or_default(), texts.title().unwrap_or_default());
        let url = &*texts.subject_url;
        write_csv_row(
            output,
            &[time, kind, source, item, &actor, title, url, &event.id],
        )
    }
}

/// An event that failed validation may lack any of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Columns {
    timestamp: String,
    r#type: String,
    event_source_id: String,
    actor: Option<Actor>,
    id: String,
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
