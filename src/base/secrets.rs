//! Tokens and signing keys. They live beside the database, so that no backup holds them.

use std::io;
use std::path::PathBuf;

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::{DataDir, Expiry, InvalidField, Timestamp, clock, private_file, text_file};

const MAX_NAME_CHARS: usize = 128;
const MAX_VALUE_BYTES: usize = 64 * 1024;

crate::base::number_id!(SecretId);

pub struct Secrets {
    path: PathBuf,
    file: RwLock<SecretsFile>,
}

/// All that is ever shown of a secret.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Secret {
    pub id: SecretId,
    pub name: String,
    #[schema(required)]
    pub description: Option<String>,
    /// Absent unless a person or GitHub has said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub expires_on: Option<Timestamp>,
    pub created_on: Timestamp,
    pub modified_on: Timestamp,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SecretInput {
    /// What sources and routes call it.
    pub name: String,
    /// Required on creating. On changing, leave it out to keep the stored value.
    pub value: Option<String>,
    pub description: Option<String>,
    /// When it stops working: an instant, or a day such as `2026-10-21`, which stands for its start
    /// in UTC. Null for never. Left out, the stored one is kept unless the value changes.
    #[serde(default)]
    #[schema(value_type = Option<String>)]
    pub expires_on: Expiry,
}

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error(transparent)]
    Invalid(InvalidField),
    #[error("name: a secret named {0:?} exists; change that one, or choose another name")]
    NameTaken(String),
    #[error("There is no secret {0}; GET /api/v1/secrets lists them")]
    NotFound(SecretId),
    #[error(
        "cannot read {path}: {cause}. Repair the file, or delete it and enter the secrets again"
    )]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}. Check the folder's permissions and free space")]
    Unwritable { path: PathBuf, cause: io::Error },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SecretsFile {
    last_id: u64,
    secrets: Vec<StoredSecret>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredSecret {
    #[serde(flatten)]
    about: Secret,
    value: String,
}

impl Secrets {
    pub fn open(data_dir: &DataDir) -> Result<Self, SecretError> {
        let path = data_dir.secrets_path();
        let unreadable = |cause| SecretError::Unreadable {
            path: path.clone(),
            cause,
        };
        let file = match std::fs::read(&path) {
            Ok(bytes) => SecretsFile::parse(&bytes).map_err(unreadable)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => SecretsFile::default(),
            Err(error) => return Err(unreadable(error)),
        };
        Ok(Self {
            path,
            file: RwLock::new(file),
        })
    }

    pub fn value(&self, name: &str) -> Option<String> {
        let file = self.file.read();
        let secret = file.secrets.iter().find(|it| it.about.name == name)?;
        Some(secret.value.clone())
    }

    pub fn get(&self, id: SecretId) -> Result<Secret, SecretError> {
        let file = self.file.read();
        Ok(file.secrets[file.position(id)?].about.clone())
    }

    /// Sorted by name.
    pub fn list(&self) -> Vec<Secret> {
        let file = self.file.read();
        let mut secrets: Vec<_> = file.secrets.iter().map(|it| it.about.clone()).collect();
        secrets.sort_by(|a, b| a.name.cmp(&b.name));
        secrets
    }

    /// `text` with every secret's value replaced by `[secret]`.
    pub fn redact(&self, text: &str) -> String {
        let file = self.file.read();
        let mut values: Vec<_> = file.secrets.iter().map(|it| it.value.as_str()).collect();
        // One value may hold another.
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        values.into_iter().fold(text.to_owned(), |text, value| {
            text.replace(value, "[secret]")
        })
    }

    pub fn create(&self, input: SecretInput) -> Result<Secret, SecretError> {
        let value = checked_value(input.value.as_deref().unwrap_or_default())?;
        self.change(|file| {
            let now = clock::now();
            let about = Secret {
                id: SecretId(file.last_id + 1),
                name: file.free_name(&input.name, None)?,
                description: input.description,
                expires_on: input.expires_on.or(None),
                created_on: now,
                modified_on: now,
            };
            file.last_id = about.id.0;
            file.secrets.push(StoredSecret {
                about: about.clone(),
                value,
            });
            Ok(about)
        })
    }

    pub fn update(&self, id: SecretId, input: SecretInput) -> Result<Secret, SecretError> {
        self.change(|file| {
            let position = file.position(id)?;
            let name = file.free_name(&input.name, Some(id))?;
            let secret = &mut file.secrets[position];
            let value = input.value.as_deref().map(checked_value).transpose()?;
            if let Some(value) = value.filter(|it| *it != secret.value) {
                (secret.value, secret.about.expires_on) = (value, None);
            }
            secret.about.expires_on = input.expires_on.or(secret.about.expires_on);
            secret.about.name = name;
            secret.about.description = input.description;
            secret.about.modified_on = clock::now();
            Ok(secret.about.clone())
        })
    }

    /// Records what a token's issuer says of it, in each secret that still holds that token.
    pub fn note_expiry(&self, token: &str, expires_on: Timestamp) -> Result<(), SecretError> {
        let is_behind =
            |it: &StoredSecret| it.value == token && it.about.expires_on != Some(expires_on);
        if !self.file.read().secrets.iter().any(is_behind) {
            return Ok(());
        }
        self.change(|file| {
            for secret in file.secrets.iter_mut().filter(|it| is_behind(it)) {
                secret.about.expires_on = Some(expires_on);
            }
            Ok(())
        })
    }

    pub fn delete(&self, id: SecretId) -> Result<(), SecretError> {
        self.change(|file| {
            file.secrets.remove(file.position(id)?);
            Ok(())
        })
    }

    /// Edits a copy, so that a refused edit or a failed write changes nothing.
    fn change<T>(
        &self,
        edit: impl FnOnce(&mut SecretsFile) -> Result<T, SecretError>,
    ) -> Result<T, SecretError> {
        let mut current = self.file.write();
        let mut edited = current.clone();
        let result = edit(&mut edited)?;
        private_file::write_json(&self.path, &edited).map_err(|cause| SecretError::Unwritable {
            path: self.path.clone(),
            cause,
        })?;
        *current = edited;
        Ok(result)
    }
}

impl SecretsFile {
    /// A person may have repaired it in an editor.
    fn parse(bytes: &[u8]) -> io::Result<Self> {
        // serde's own message may quote a value.
        serde_json::from_str(&text_file::decode(bytes)?)
            .map_err(|error| io::Error::other(format!("line {} is not valid", error.line())))
    }

    fn position(&self, id: SecretId) -> Result<usize, SecretError> {
        self.secrets
            .iter()
            .position(|it| it.about.id == id)
            .ok_or(SecretError::NotFound(id))
    }

    fn free_name(&self, name: &str, own_id: Option<SecretId>) -> Result<String, SecretError> {
        let name = name.trim();
        // A brace would end `${secret:NAME}` early.
        let is_forbidden = |it: char| it.is_control() || matches!(it, '{' | '}');
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(is_forbidden) {
            let problem = format!(
                "use 1 to {MAX_NAME_CHARS} characters and no braces, such as JIRA_API_TOKEN"
            );
            return Err(SecretError::Invalid(InvalidField::new("name", problem)));
        }
        let clashes = |it: &StoredSecret| it.about.name == name && Some(it.about.id) != own_id;
        if self.secrets.iter().any(clashes) {
            return Err(SecretError::NameTaken(name.to_owned()));
        }
        Ok(name.to_owned())
    }
}

/// A pasted token often brings a space or a line break with it.
fn checked_value(value: &str) -> Result<String, SecretError> {
    let value = value.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    if value.is_empty() || value.len() > MAX_VALUE_BYTES {
        return Err(SecretError::Invalid(InvalidField::new(
            "value",
            "give the token itself, which cannot be blank or over 64 KiB",
        )));
    }
    Ok(value.to_owned())
}
