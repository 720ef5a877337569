//! The warnings, or the problems, of one poll.

/// A poll log keeps this many of each.
const MOST_NOTES: usize = 20;

#[derive(Default)]
pub(super) struct Notes {
    kept: Vec<String>,
    left_out: usize,
    /// With repeats.
    pub added: usize,
}

impl Notes {
    pub fn add(&mut self, note: String) {
        self.added += 1;
        if self.kept.contains(&note) {
            return;
        }
        if self.kept.len() < MOST_NOTES {
            self.kept.push(note);
        } else {
            self.left_out += 1;
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        let Self {
            mut kept, left_out, ..
        } = std::mem::take(self);
        kept.extend((left_out > 0).then(|| format!("…and {left_out} more.")));
        kept
    }
}
