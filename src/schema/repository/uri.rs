//! Turns the URIs of `$ref` and `$schema` into paths that stay inside a repository.

use percent_encoding::percent_decode_str;

use crate::schema::Unresolved;

/// The path that `uri` names, seen from the file `from`.
pub fn path_of(from: &str, uri: &str) -> Result<String, Unresolved> {
    let uri = percent_decode_str(uri).decode_utf8_lossy();
    if uri.starts_with("//") || uri.contains(':') {
        return Err(Unresolved::Remote);
    }
    if uri.contains('\\') || uri.contains(char::is_control) {
        return Err(Unresolved::NotAPath);
    }
    let mut steps: Vec<&str> = if uri.starts_with('/') {
        Vec::new()
    } else {
        from.split('/').collect()
    };
    steps.pop();
    for step in uri.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.is_empty() => return Err(Unresolved::OutsideRepository),
            ".." => steps.truncate(steps.len() - 1),
            name => steps.push(name),
        }
    }
    Ok(steps.join("/"))
}

/// A path's folder, and its last step.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}
