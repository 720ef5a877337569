//! How many rows to ask for. Issues and their histories differ in size by a factor of thousands.

/// Several pages are in memory at once, each of them raw and parsed.
const WANTED_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy)]
pub struct PageSize {
    pub rows: usize,
    most: usize,
}

impl PageSize {
    pub fn up_to(most: usize) -> Self {
        Self { rows: most, most }
    }

    /// After a page that was too large to read. Says whether a smaller one can be asked for.
    pub fn shrink(&mut self) -> bool {
        let before = self.rows;
        self.rows = before.div_ceil(4);
        self.rows < before
    }

    /// After a page that could be read, so that one large row does not slow down all the rest.
    pub fn grow(&mut self) {
        self.rows = self.most.min(self.rows * 2);
    }

    /// After a page of that many rows and bytes.
    pub fn adapt(&mut self, rows: usize, bytes: usize) {
        if let Some(each) = bytes.checked_div(rows) {
            self.grow();
            self.rows = (WANTED_BYTES / each.max(1)).clamp(1, self.rows);
        }
    }
}
