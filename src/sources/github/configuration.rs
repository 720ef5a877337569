//! A GitHub source's `configuration`.

use serde_json::Value;

use crate::base::InvalidField;
use crate::sources::NewSource;

/// The repositories as `owner/repo`, each once.
pub fn repositories(source: &NewSource) -> Result<Vec<String>, InvalidField> {
    let listed = match &source.configuration["repositories"] {
        Value::Null => return Ok(Vec::new()),
        Value::Array(listed) => listed,
        _ => {
            return Err(InvalidField::new(
                "configuration.repositories",
                r#"must be a list, as in ["owner/repo"]"#,
            ));
        }
    };
    let mut names: Vec<String> = Vec::new();
    for (index, value) in listed.iter().enumerate() {
        let name = value.as_str().map(str::trim).filter(|it| is_full_name(it));
        let name = name.ok_or_else(|| {
            InvalidField::new(
                format!("configuration.repositories[{index}]"),
                "must be owner/repo, such as octocat/hello-world",
            )
        })?;
        if !names.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

/// Such a name is safe within a path.
fn is_full_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let is_part = |part: &str| {
        (1..=100).contains(&part.len())
            && !matches!(part, "." | "..")
            && part.bytes().all(is_allowed)
    };
    text.split_once('/')
        .is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}
