//! A schema file that is named by its path, and need not be in any repository.

use std::path::{Path, PathBuf};

use super::{Repository, files, format};
use crate::schema::inline::Document;
use crate::schema::{Fault, Standalone};

impl Repository {
    /// Reads a file from anywhere. Its `$ref`s resolve in the repository that its `title` implies,
    /// or else in its own folder, and then in `schema_dirs`. It is made ready to be compared.
    pub fn loose_schema(path: &Path, schema_dirs: &[PathBuf]) -> Result<Standalone, Fault> {
        let shown = path.display().to_string();
        let text = files::read_text(path).map_err(|error| Fault::new(&shown, error))?;
        let json = format::parse(&shown, &text)?;
        let absolute = std::path::absolute(path).map_err(|error| Fault::new(&shown, error))?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let title = json["title"]
            .as_str()
            .filter(|title| !title.starts_with('/') && folder.ends_with(title));
        let title = Path::new(title.unwrap_or_default());
        let root = folder
            .ancestors()
            .nth(title.components().count())
            .unwrap_or(folder);
        let name = title.join(path.file_name().unwrap_or_default());
        let document = Document {
            name: files::slashed(&name),
            json,
        };
        let repository = Self::open(root)?.referring_to(schema_dirs)?;
        let schema = repository
            .edition(&document)
            .and_then(|it| match it.as_written {
                Some(_) => repository.comparable(&it),
                None => Ok(it.schema),
            });
        schema.map_err(|fault| Fault::new(shown, fault.message))
    }
}
