//! Asks git whether a released file has changed.

use std::path::Path;
use std::process::{Command, Stdio};

use super::lineage::released_version;
use super::{Repository, format};
use crate::base::text_file;
use crate::schema::Fault;

impl Repository {
    /// A fault for each version that was released at `base` and is now different or gone. A base
    /// from before the repository existed has none.
    pub(super) fn changed_since(&self, base: &str) -> Result<Vec<Fault>, Fault> {
        let root = self.files.root()?;
        let git = |arguments: &[&str]| {
            git(root, arguments).map_err(|why| {
                let fix = "give a branch, tag or commit that this git checkout has";
                Fault::new(
                    ".",
                    format!("cannot compare with --base {base}: {why}; {fix}"),
                )
            })
        };
        let commit = git(&[
            "rev-parse",
            "--verify",
            "--end-of-options",
            &format!("{base}^{{commit}}"),
        ])?;
        let commit = String::from_utf8_lossy(&commit);
        let commit = commit.trim();
        let touched = git(&[
            "diff",
            "--name-only",
            "-z",
            "--relative",
            "--no-renames",
            "--diff-filter=a",
            commit,
            "--",
            ".",
        ])?;

        let mut faults = Vec::new();
        for file in String::from_utf8_lossy(&touched).split('\0') {
            if file.rsplit('/').next().and_then(released_version).is_none() {
                continue;
            }
            let then = git(&["cat-file", "blob", &format!("{commit}:./{file}")])?;
            let then = text_file::decode(&then)
                .ok()
                .and_then(|text| format::parse(file, &text).ok());
            let now = match self.document(file) {
                // The version may live on in another format.
                Ok(None) => self.document_at(format::stem_of(file)),
                now => now,
            };
            let happened = match now {
                // Saved with other line endings or indentation, it is the same schema.
                Ok(Some(now)) if then.as_ref() == Some(&now.json) => continue,
                Ok(None) => "was deleted",
                _ => "has changed",
            };
            let message = format!(
                "{happened} since {base}, but a released version never changes; restore it from git, and put the change in a new version"
            );
            faults.push(Fault::new(file, message));
        }
        Ok(faults)
    }
}

#[derive(Debug, thiserror::Error)]
enum GitError {
    #[error("git did not start ({0})")]
    NotStarted(#[from] std::io::Error),
    #[error("git said {0:?}")]
    Refused(String),
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        // Inside a git hook these would make `folder` pass for the top of the checkout.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .stdin(Stdio::null())
        .output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(GitError::Refused(
        said.lines().next().unwrap_or_default().to_owned(),
    ))
}
