//! Why a `$ref` or a `$schema` leads to no schema.

use super::Fault;

/// Each message completes "`$ref` X …".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unresolved {
    #[error(
        "names a remote host or another scheme, and nothing is fetched; put the schema in the \
         repository and write its path, such as /common/user/1.0.0"
    )]
    Remote,
    #[error("is not a path; write one with forward slashes, such as /common/user/1.0.0")]
    NotAPath,
    #[error("leaves the repository; put the schema inside it")]
    OutsideRepository,
    #[error(
        "names no file in the repository; check its path and version, or give the repository \
         that has it with --schema-dir"
    )]
    NoSuchFile,
    #[error(
        "names no file in the repository, and nothing is fetched from {0}; give a copy of that \
         repository with --schema-dir"
    )]
    NotFetched(String),
    #[error("names another file, but this schema must be self-contained")]
    NotSelfContained,
    #[error("cannot be used: {0}")]
    Unusable(Fault),
}

impl From<Fault> for Unresolved {
    fn from(fault: Fault) -> Self {
        Self::Unusable(fault)
    }
}
