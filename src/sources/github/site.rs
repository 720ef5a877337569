//! Where a GitHub site has its pages and its API.

use url::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site {
    /// The origin of its pages, such as `https://github.com`.
    pub web: String,
    /// The root of its REST API, with no `/` at the end.
    pub api: String,
    /// Whether GitHub runs it, as opposed to an Enterprise Server.
    pub is_hosted_by_github: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("baseUrl is not a web address; write one like https://github.com")]
pub struct InvalidSite;

impl Site {
    pub fn from_base_url(base_url: &str) -> Result<Self, InvalidSite> {
        let url = Url::parse(base_url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or(InvalidSite)?;
        Ok(match url.host_str().and_then(hosted_domain) {
            Some(domain) => Self {
                web: format!("https://{domain}"),
                api: format!("https://api.{domain}"),
                is_hosted_by_github: true,
            },
            None => {
                let web = url.origin().ascii_serialization();
                Self {
                    api: format!("{web}/api/v3"),
                    web,
                    is_hosted_by_github: false,
                }
            }
        })
    }

    /// The host, with its port if that is not the usual one.
    pub fn host(&self) -> &str {
        self.web
            .split_once("://")
            .map_or(&self.web, |(_, host)| host)
    }
}

/// `github.com` or `NAME.ghe.com`, if `host` is one of their names.
fn hosted_domain(host: &str) -> Option<&str> {
    match host.split('.').collect::<Vec<_>>()[..] {
        ["github", "com"] | [_, "ghe", "com"] => Some(host),
        ["www" | "api", "github", "com"] | ["api", _, "ghe", "com"] => {
            Some(host.split_once('.')?.1)
        }
        _ => None,
    }
}
