//! A webhook's address, which may name secrets as `${secret:NAME}`.

use url::Url;

use crate::base::Secrets;

const REFERENCE: &str = "${secret:";
/// Takes the place of an address that named a secret, in a subscription from a pack.
const REMOVED: &str = "${removed}";
const MAX_BYTES: usize = 8 * 1024;
const NOT_AN_ADDRESS: &str = "is not an http or https address";

pub fn check(written: &str, enabled: bool) -> Result<(), String> {
    if written == REMOVED && !enabled {
        return Ok(());
    }
    if written.len() > MAX_BYTES {
        return Err(format!("is too long; keep it to {MAX_BYTES} bytes"));
    }
    let example = substitute(written, |_| Ok("1".to_owned()))?;
    if written.trim().starts_with(REFERENCE) || parse(&example).is_some() {
        return Ok(());
    }
    Err(format!(
        "{NOT_AN_ADDRESS}; write one like https://example.com/hook, or ${{secret:NAME}}"
    ))
}

pub fn resolve(written: &str, secrets: &Secrets) -> Result<Url, String> {
    let address = substitute(written, |name| super::secret(secrets, name))?;
    parse(&address).ok_or_else(|| format!("{written} {NOT_AN_ADDRESS}"))
}

pub fn secret_names(written: &str) -> impl Iterator<Item = &str> {
    let references = written.split(REFERENCE).skip(1);
    references.filter_map(|it| Some(it.split_once('}')?.0))
}

pub fn forget_secrets(written: &mut String) {
    if written.contains(REFERENCE) {
        REMOVED.clone_into(written);
    }
}

fn parse(address: &str) -> Option<Url> {
    let url = Url::parse(address).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

fn substitute(
    written: &str,
    value_of: impl Fn(&str) -> Result<String, String>,
) -> Result<String, String> {
    if written == REMOVED {
        return Err("was a secret, which packs do not carry; enter the address".to_owned());
    }
    let mut parts = written.split(REFERENCE);
    let mut address = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = (part.split_once('}'))
            .filter(|(name, _)| !name.is_empty())
            .ok_or("has an unfinished reference; write it as ${secret:NAME}")?;
        address += &value_of(name)?;
        address += rest;
    }
    Ok(address)
}
