//! One entry of `NO_PROXY`: curl's spellings, and the ports and wildcards that other tools add.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

pub(super) struct Exception {
    hosts: Hosts,
    port: Option<u16>,
}

enum Hosts {
    /// Only a host that is written as an address is in one; no name is looked up.
    Network(IpNet),
    /// That name, and every name under it.
    Domain(String),
    StartingWith(String),
    EndingWith(String),
}

impl Exception {
    pub fn parse(entry: &str) -> Option<Self> {
        let entry = entry.to_lowercase();
        // An IPv6 address has colons of its own, so the whole entry is tried first.
        if let Some(hosts) = Hosts::parse(&entry) {
            return Some(Self { hosts, port: None });
        }
        let (hosts, port) = entry.rsplit_once(':')?;
        Some(Self {
            hosts: Hosts::parse(hosts)?,
            port: Some(port.parse().ok()?),
        })
    }

    pub fn covers(&self, url: &Url) -> bool {
        let name = url.host_str().unwrap_or_default().trim_end_matches('.');
        let has_host = match (&self.hosts, url.host()) {
            (Hosts::Network(network), Some(Host::Ipv4(it))) => network.contains(&IpAddr::V4(it)),
            (Hosts::Network(network), Some(Host::Ipv6(it))) => network.contains(&IpAddr::V6(it)),
            (Hosts::Domain(domain), Some(Host::Domain(_))) => (name.strip_suffix(domain.as_str()))
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
            (Hosts::StartingWith(start), _) => name.starts_with(start.as_str()),
            (Hosts::EndingWith(end), _) => name.ends_with(end.as_str()),
            _ => false,
        };
        has_host
            && self
                .port
                .is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

impl Hosts {
    fn parse(text: &str) -> Option<Self> {
        let bare = text.replace(['[', ']'], "");
        let is_bracketed_with_port = text.contains("]:");
        let address = bare.parse::<IpAddr>().map(IpNet::from).ok();
        if let Some(network) = address.or_else(|| bare.parse().ok()) {
            return (!is_bracketed_with_port).then_some(Self::Network(network));
        }
        let is_name = |part: &str| {
            part.chars()
                .all(|it| it.is_alphanumeric() || "-_.".contains(it))
        };
        if let Some(end) = text.strip_prefix('*') {
            return is_name(end).then(|| Self::EndingWith(end.trim_end_matches('.').to_owned()));
        }
        // `192.168.*` and `192.168.` both stand for the addresses that start so.
        let is_numeric = text.bytes().all(|it| it.is_ascii_digit() || it == b'.');
        let numeric_start = (is_numeric && text.ends_with('.')).then_some(text);
        if let Some(start) = text.strip_suffix('*').or(numeric_start) {
            return is_name(start).then(|| Self::StartingWith(start.to_owned()));
        }
        match Host::parse(text.trim_matches('.')) {
            Ok(Host::Domain(domain)) if is_name(text) => Some(Self::Domain(domain)),
            _ => None,
        }
    }
}
