//! Bounds the time and the memory of one evaluation.

use std::cell::Cell;

use crate::filter::EvalError;
use crate::filter::error::EvalResult;

const STEPS: usize = 1_000_000;
/// Searching or copying this much text takes about as long as one step of the tree.
const BYTES_PER_STEP: usize = 16;

pub struct Budget {
    steps_left: Cell<usize>,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            steps_left: Cell::new(STEPS),
        }
    }

    pub fn spent(&self) -> usize {
        STEPS - self.steps_left.get()
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> EvalResult<()> {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(exhausted)
    }

    #[inline]
    pub fn spend_on_bytes(&self, bytes: usize) -> EvalResult<()> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }
}

#[cold]
fn exhausted() -> EvalError {
    EvalError::new(
        "the filter needs more than a million steps for this event; simplify its lambdas or patterns",
    )
}
