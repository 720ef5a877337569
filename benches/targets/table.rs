//! The table of results, and the arithmetic that all measures share.

use std::time::Instant;

use anyhow::Result;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
}

pub struct Row {
    pub measure: &'static str,
    pub axiom: String,
    /// The peers, or the baseline that the target is relative to.
    pub beside: String,
    pub target: Target,
}

pub enum Target {
    /// Missing it fails the command.
    Required(&'static str, bool),
    Wanted(&'static str, bool),
    Stated,
}

impl Table {
    pub fn add(&mut self, row: Row) {
        eprintln!("  {}: {} ({})", row.measure, row.axiom, row.beside);
        self.rows.push(row);
    }

    pub fn meets_requirements(&self) -> bool {
        (self.rows.iter()).all(|row| !matches!(row.target, Target::Required(_, false)))
    }

    pub fn print(&self) {
        println!("| Measure | Axiom | Beside it | Target |\n|---|---|---|---|");
        for row in &self.rows {
            let target = match row.target {
                Target::Required(words, is_met) | Target::Wanted(words, is_met) => {
                    format!("{words}: {}", if is_met { "met" } else { "**missed**" })
                }
                Target::Stated => "stated".to_owned(),
            };
            let (measure, axiom, beside) = (row.measure, &row.axiom, &row.beside);
            println!("| {measure} | {axiom} | {beside} | {target} |");
        }
    }
}

pub fn seconds_of<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64())
}

pub fn median_of(runs: usize, mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(median((0..runs).map(|_| measure()).collect::<Result<_>>()?))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..100.0 => format!("{seconds:.1} s"),
        _ => format!("{seconds:.0} s"),
    }
}

pub const MB: u64 = 1_000_000;

pub fn megabytes(bytes: u64) -> String {
    format!("{:.0} MB", bytes as f64 / MB as f64)
}
