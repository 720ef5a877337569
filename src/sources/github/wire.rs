//! GitHub's replies, as far as Axiom reads them. Only what names and dates a thing is required.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::event::Timestamp;

/// An issue or a pull request, from a list or on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub number: u64,
    pub title: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub closed_at: Option<Timestamp>,
    pub state: Option<String>,
    pub state_reason: Option<String>,
    pub body: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub user: Option<User>,
    #[serde(default, deserialize_with = "readable_elements")]
    pub assignees: Vec<User>,
    #[serde(default, deserialize_with = "readable_elements")]
    pub labels: Vec<ItemLabel>,
    #[serde(default, deserialize_with = "lenient")]
    pub milestone: Option<Milestone>,
    /// Marks a pull request in a list of issues.
    #[serde(skip_serializing)]
    pub pull_request: Option<IgnoredAny>,
    pub head: Option<Branch>,
    pub base: Option<Branch>,
    pub draft: Option<bool>,
    pub merged_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "lenient")]
    pub merged_by: Option<User>,
    pub additions: Option<u64>,
    pub deletions: Option<u64>,
    pub changed_files: Option<u64>,
}

impl Item {
    pub fn is_pull(&self) -> bool {
        self.pull_request.is_some() || self.head.is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.state.as_deref() == Some("closed")
    }

    /// The head branch of a pull request that comes from this repository and not from a fork.
    pub fn head_branch_in(&self, repository_id: u64) -> Option<&str> {
        let head = self.head.as_ref()?;
        (head.repo.as_ref()?.id == repository_id).then_some(head.name.as_deref()?)
    }
}

/// A row of the list of issues or of pull requests.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum ListedItem {
    Whole(Box<Item>),
    Unreadable {
        number: u64,
        #[serde(default, deserialize_with = "lenient")]
        updated_at: Option<Timestamp>,
    },
}

impl ListedItem {
    pub fn updated_at(&self) -> Option<Timestamp> {
        match self {
            Self::Whole(item) => Some(item.updated_at),
            Self::Unreadable { updated_at, .. } => *updated_at,
        }
    }
}

/// A row of a repository's list of issue events, comments or review comments.
#[derive(Debug, Clone, Deserialize)]
pub struct ItemTrace {
    event: Option<String>,
    created_at: Option<Timestamp>,
    updated_at: Option<Timestamp>,
    issue: Option<ItemNumber>,
    issue_url: Option<String>,
    pull_request_url: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
struct ItemNumber {
    number: u64,
}

impl ItemTrace {
    pub fn time(&self) -> Option<Timestamp> {
        self.updated_at.or(self.created_at)
    }

    pub fn item_number(&self) -> Option<u64> {
        self.issue.as_ref().map(|issue| issue.number).or_else(|| {
            let url = self.issue_url.as_ref().or(self.pull_request_url.as_ref())?;
            url.rsplit('/').next()?.parse().ok()
        })
    }

    /// Whether it is of a common kind that changes nothing about its item.
    pub fn is_bystander(&self) -> bool {
        matches!(
            self.event.as_deref(),
            Some("mentioned" | "referenced" | "subscribed" | "unsubscribed")
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    #[serde(rename = "ref")]
    pub name: Option<String>,
    pub sha: Option<String>,
    /// Null once a fork is deleted.
    #[serde(default, deserialize_with = "lenient")]
    pub repo: Option<RepositoryId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RepositoryId {
    pub id: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repository {
    pub id: u64,
    pub full_name: String,
    pub default_branch: Option<String>,
    pub has_issues: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub login: String,
    pub name: Option<String>,
    pub avatar_url: Option<String>,
    pub html_url: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Team {
    pub slug: String,
    pub name: Option<String>,
    pub html_url: Option<String>,
}

/// GitHub's description allows a bare name in place of a label.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ItemLabel {
    Name(String),
    Whole(Label),
}

impl ItemLabel {
    pub fn name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Whole(Label { name, .. }) => name,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub color: Option<String>,
    pub description: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub title: String,
}

/// A row of a timeline.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum TimelineRow {
    Commented(Comment),
    Reviewed(Review),
    Closed(IssueEvent),
    Reopened(IssueEvent),
    Merged(IssueEvent),
    Renamed(IssueEvent),
    Labeled(IssueEvent),
    Unlabeled(IssueEvent),
    Assigned(IssueEvent),
    Unassigned(IssueEvent),
    Milestoned(IssueEvent),
    Demilestoned(IssueEvent),
    ConvertToDraft(IssueEvent),
    ReadyForReview(IssueEvent),
    ReviewRequested(IssueEvent),
    ReviewDismissed(IssueEvent),
    HeadRefForcePushed(IssueEvent),
    #[serde(other)]
    Other,
}

/// The members of every timeline row but a comment or a review. Each kind fills in its own.
#[derive(Debug, Clone, Deserialize)]
pub struct IssueEvent {
    pub id: u64,
    pub created_at: Timestamp,
    #[serde(default, deserialize_with = "lenient")]
    pub actor: Option<User>,
    #[serde(default, deserialize_with = "lenient")]
    pub assignee: Option<User>,
    /// Where it is given, `actor` is the assignee.
    #[serde(default, deserialize_with = "lenient")]
    pub assigner: Option<User>,
    #[serde(default, deserialize_with = "lenient")]
    pub requested_reviewer: Option<User>,
    #[serde(default, deserialize_with = "lenient")]
    pub requested_team: Option<Team>,
    #[serde(default, deserialize_with = "lenient")]
    pub label: Option<Label>,
    #[serde(default, deserialize_with = "lenient")]
    pub milestone: Option<Milestone>,
    pub rename: Option<Rename>,
    pub dismissed_review: Option<DismissedReview>,
    pub state_reason: Option<String>,
    pub commit_id: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct DismissedReview {
    pub review_id: u64,
    /// The verdict that the dismissal overwrote.
    pub state: Option<String>,
}

/// A comment on an item, or on a line of a pull request.
#[derive(Debug, Clone, Deserialize)]
pub struct Comment {
    pub id: u64,
    pub created_at: Timestamp,
    pub updated_at: Option<Timestamp>,
    pub body: Option<String>,
    pub html_url: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub user: Option<User>,
    pub pull_request_review_id: Option<u64>,
    pub in_reply_to_id: Option<u64>,
    pub path: Option<String>,
    pub line: Option<u64>,
    pub original_line: Option<u64>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Review {
    pub id: u64,
    pub state: Option<String>,
    pub submitted_at: Option<Timestamp>,
    pub body: Option<String>,
    pub html_url: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub user: Option<User>,
}

impl Review {
    pub fn is_pending(&self) -> bool {
        self.state
            .as_deref()
            .is_some_and(|state| state.eq_ignore_ascii_case("pending"))
    }
}

/// A change of a branch.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Activity {
    pub id: u64,
    pub timestamp: Timestamp,
    pub activity_type: ActivityType,
    #[serde(rename = "ref")]
    pub git_ref: String,
    pub before: Option<String>,
    pub after: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub actor: Option<User>,
}

impl Activity {
    pub fn branch(&self) -> Option<&str> {
        match self.git_ref.strip_prefix("refs/heads/") {
            None if self.git_ref.starts_with("refs/") => None,
            branch => Some(branch.unwrap_or(&self.git_ref)),
        }
    }

    pub fn is_push(&self) -> bool {
        use ActivityType::{ForcePush, MergeQueueMerge, PrMerge, Push};
        matches!(
            self.activity_type,
            Push | ForcePush | PrMerge | MergeQueueMerge
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivityType {
    Push,
    ForcePush,
    PrMerge,
    MergeQueueMerge,
    BranchCreation,
    BranchDeletion,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Comparison {
    #[serde(deserialize_with = "readable_elements")]
    pub commits: Vec<Commit>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Commit {
    pub sha: String,
    pub html_url: Option<String>,
    #[serde(default, deserialize_with = "lenient")]
    pub commit: GitCommit,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct GitCommit {
    pub message: Option<String>,
    pub author: Option<GitAuthor>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct GitAuthor {
    pub name: Option<String>,
    pub email: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct GitRef {
    #[serde(rename = "ref")]
    pub name: String,
    pub object: GitObject,
}

#[derive(Debug, Clone, Deserialize)]
pub struct GitObject {
    pub sha: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Release {
    pub id: u64,
    pub tag_name: String,
    pub name: Option<String>,
    pub body: Option<String>,
    pub draft: Option<bool>,
    pub prerelease: Option<bool>,
    pub created_at: Option<Timestamp>,
    pub published_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "lenient")]
    pub author: Option<User>,
}

/// The rows of a list, each read alone, so that a bad one costs no other.
#[derive(Debug, Clone)]
pub struct Rows<T> {
    pub readable: Vec<T>,
    /// Why each of the others could not be read.
    pub problems: Vec<String>,
}

impl<T> Rows<T> {
    pub fn count(&self) -> usize {
        self.readable.len() + self.problems.len()
    }

    pub fn append(&mut self, mut more: Self) {
        self.readable.append(&mut more.readable);
        self.problems.append(&mut more.problems);
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self {
            readable: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Rows<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut rows = Self::default();
        for row in Vec::<Box<RawValue>>::deserialize(deserializer)? {
            match serde_json::from_str(row.get()) {
                Ok(row) => rows.readable.push(row),
                Err(error) => rows.problems.push(error.to_string()),
            }
        }
        Ok(rows)
    }
}

/// Reads a member whose loss does no harm: anything unexpected counts as absent.
fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(deserializer)?).unwrap_or_default())
}

fn readable_elements<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let elements: Vec<Value> = lenient(deserializer)?;
    Ok(elements
        .into_iter()
        .filter_map(|it| T::deserialize(it).ok())
        .collect())
}
