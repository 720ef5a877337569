//! Finds comparisons with a value that a place in the event can never have.

use super::{Checker, Known, Part};
use crate::filter::error::excerpt;
use crate::filter::pattern::Pattern;
use crate::filter::spelling;
use crate::filter::syntax::{Expr, ExprKind, Method};
use crate::schema::Types;

/// Words of GitHub's and Jira's own event names, with ours for each.
const TYPE_SYNONYMS: [(&str, &str); 9] = [
    ("opened", "created"),
    ("open", "created"),
    ("new", "created"),
    ("edited", "updated"),
    ("resolved", "closed"),
    ("commented", "comment.created"),
    ("issues", "issue"),
    ("pull_request", "pr"),
    ("pullRequest", "pr"),
];

impl Checker<'_> {
    /// `tested.method(argument)`, where `==` counts as `equals`.
    pub(super) fn compared(
        &mut self,
        tested: &Known<'_>,
        method: Method,
        argument: &Expr,
        pattern: Option<&Pattern>,
    ) {
        let item = tested.item();
        let (part, method) = match (tested, &item) {
            (_, Known::Part(item)) if method == Method::Contains => (item, Method::Equals),
            (Known::Part(part), _) => (part, method),
            _ => return,
        };
        let text = argument.as_text();
        if text.is_none() && !matches!(argument.kind, ExprKind::Me) {
            return;
        }
        let message = never_text(part).or_else(|| never_listed(part, method, text?, pattern));
        if let Some(message) = message {
            self.warn(argument.span, message);
        }
    }

    /// `'a'.equals(tested)` and `['a', 'b'].contains(tested)`.
    pub(super) fn compared_in_reverse(
        &mut self,
        receiver: &Expr,
        method: Method,
        tested: &Known<'_>,
    ) {
        match (&receiver.kind, method) {
            (ExprKind::List(items) | ExprKind::Set(items), Method::Contains) => {
                for item in items {
                    self.compared(tested, Method::Equals, item, None);
                }
            }
            (_, Method::Equals | Method::EqualsIgnoreCase) => {
                self.compared(tested, method, receiver, None)
            }
            _ => {}
        }
    }
}

fn never_text(part: &Part<'_>) -> Option<String> {
    if !(Types::OBJECT | Types::ARRAY | Types::NULL).contains(part.types()) {
        return None;
    }
    let names = part.names();
    let advice = match ["login", "name"]
        .into_iter()
        .find(|name| names.contains(name))
    {
        Some(name) => format!("compare its `{name}`"),
        None if part.item().is_some() => "use `.contains(…)`".to_owned(),
        None => "compare one of its members".to_owned(),
    };
    Some(format!("{part} is {}, not a string; {advice}", part.kind()))
}

fn never_listed(
    part: &Part<'_>,
    method: Method,
    text: &str,
    pattern: Option<&Pattern>,
) -> Option<String> {
    let values = part.listed_values()?;
    let passes = |value: &str| match method {
        Method::StartsWith => value.starts_with(text),
        Method::EndsWith => value.ends_with(text),
        Method::Contains => value.contains(text),
        Method::EqualsIgnoreCase => value.eq_ignore_ascii_case(text),
        Method::Matches => pattern.is_none_or(|it| it.matches(value)),
        _ => value == text,
    };
    if values.iter().any(|value| passes(value)) {
        return None;
    }
    let shown = excerpt(text);
    let verb = match method {
        Method::StartsWith => "never starts with",
        Method::EndsWith => "never ends with",
        Method::Contains => "never contains",
        Method::Matches => "never matches",
        _ => "is never",
    };
    let problem = format!("{part} {verb} '{shown}'");
    if !part.is_event_type() {
        let meant = spelling::nearest(text, values.iter().copied())?;
        let all = Vec::from_iter(values).join(", ");
        return Some(format!(
            "{problem}; did you mean '{meant}'? It is one of: {all}"
        ));
    }
    let all_types = || part.type_names();
    if let Some(unchosen) = all_types().find(|name| passes(name)) {
        return Some(format!(
            "{problem} here, since `{unchosen}` is not among the chosen event types"
        ));
    }
    let meant = spelling::nearest(&in_our_words(text), all_types())?;
    Some(format!("{problem}; did you mean '{meant}'?"))
}

fn in_our_words(type_name: &str) -> String {
    let ours = |word| {
        TYPE_SYNONYMS
            .iter()
            .find(|it| it.0 == word)
            .map_or(word, |it| it.1)
    };
    type_name.split('.').map(ours).collect::<Vec<_>>().join(".")
}
