//! The upgrade of an older store, on stderr.

use std::cell::OnceCell;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::app::desktop;
use crate::store::UpgradeProgress;

/// Says nothing unless there is an upgrade. Only a terminal gets the bar, until this is dropped.
#[derive(Default)]
pub struct UpgradeBar(OnceCell<ProgressBar>);

impl UpgradeBar {
    pub fn show(&self, progress: UpgradeProgress) {
        let bar = self.0.get_or_init(|| {
            desktop::tell(
                "Upgrading the data of an earlier release. The original is kept as it is.",
            );
            let style = ProgressStyle::with_template("{bar:40} {human_pos} of {human_len} events");
            ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndLeave)
        });
        if let UpgradeProgress::Migrating { done, total } = progress {
            bar.set_length(total);
            bar.set_position(done);
            if done == total {
                bar.finish();
            }
        }
    }
}
