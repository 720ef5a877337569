//! What the instance takes from the machine, and whether that grows.

use std::fs;

use anyhow::Context;

use crate::instance::Instance;

/// Each measure, and how far its median may rise: by that share, and then by that much.
const MEASURES: [(&str, f64, f64); 4] = [
    ("Memory (MB)", 0.10, 0.0),
    ("Threads", 0.0, 2.0),
    ("Open files", 0.0, 2.0),
    ("Store file (MB)", f64::INFINITY, 0.0),
];

/// In the order of [`MEASURES`].
pub struct Usage([f64; 4]);

impl Usage {
    pub fn of(instance: &Instance) -> anyhow::Result<Self> {
        let process = format!("/proc/{}", instance.pid());
        let status = fs::read_to_string(format!("{process}/status"))?;
        let number = |name: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(name));
            let number = line.and_then(|it| it.split_whitespace().next()?.parse::<f64>().ok());
            number.with_context(|| format!("the instance has no {name}, so it has ended"))
        };
        Ok(Self([
            number("VmRSS:")? * 1024.0 / 1e6,
            number("Threads:")?,
            fs::read_dir(format!("{process}/fd"))?.count() as f64,
            instance.scratch("data/axiom.redb").metadata()?.len() as f64 / 1e6,
        ]))
    }
}

/// Prints each quarter's median and peak, and names what grew from the second to the last. The
/// first quarter is left to fill the caches.
pub fn report(samples: &[Usage]) -> Vec<String> {
    let mut problems = Vec::new();
    println!("| Median (peak) | First quarter | Second | Third | Last |\n|---|---|---|---|---|");
    for (index, (name, share, amount)) in MEASURES.into_iter().enumerate() {
        let mut medians = Vec::new();
        print!("| {name} |");
        for quarter in samples.chunks(samples.len().div_ceil(4)) {
            let mut values: Vec<f64> = quarter.iter().map(|usage| usage.0[index]).collect();
            values.sort_by(f64::total_cmp);
            let (median, peak) = (values[values.len() / 2], values[values.len() - 1]);
            let digits = usize::from(name.ends_with("(MB)"));
            print!(" {median:.digits$} ({peak:.digits$}) |");
            medians.push(median);
        }
        println!();
        let (early, late) = (medians[1], medians[3]);
        if late > early * (1.0 + share) + amount {
            problems.push(format!("{name} grew from {early:.1} to {late:.1}"));
        }
    }
    problems
}
