//! Turns the URIs of `$ref` and `$schema` into paths that stay inside a repository.

use percent_encoding::percent_decode_str;

/// The path that `uri` names, seen from the file `from`. An error completes "`$ref` X …".
pub fn path_of(from: &str, uri: &str) -> Result<String, String> {
    let uri = percent_decode_str(uri).decode_utf8_lossy();
    if uri.starts_with("//") || uri.contains(':') {
        return Err(
            "names a remote host or another scheme, and nothing is fetched; put the schema \
                    in the repository and write its path, such as /common/user/1.0.0"
                .to_owned(),
        );
    }
    if uri.contains('\\') || uri.contains(char::is_control) {
        return Err(
            "is not a path; write one with forward slashes, such as /common/user/1.0.0".to_owned(),
        );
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
            ".." if steps.is_empty() => {
                return Err("leaves the repository; put the schema inside it".to_owned());
            }
            ".." => steps.truncate(steps.len() - 1),
            name => steps.push(name),
        }
    }
    Ok(steps.join("/"))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}
