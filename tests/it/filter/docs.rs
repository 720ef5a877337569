//! Runs the examples of `docs/filters.md`.

use axiom::internals::filter::Filter;

use super::{EVENT, ME, evaluate, warnings};

const PAGE: &str = include_str!("../../../docs/filters.md");

/// The two cells, without their outer backticks, of each row under each such table heading.
fn rows(heading: &str) -> Vec<(String, String)> {
    let cell = |text: &str| {
        text.strip_prefix('`')
            .and_then(|it| it.strip_suffix('`'))
            .unwrap_or(text)
            .replace("\\|", "|")
    };
    let tables = PAGE.split(heading).skip(1);
    let rows: Vec<_> = tables
        .flat_map(|table| {
            table
                .lines()
                .skip(2)
                .take_while(|line| line.starts_with('|'))
        })
        .map(|line| line[2..line.len() - 2].split_once(" | ").unwrap())
        .map(|(left, right)| (cell(left), cell(right)))
        .collect();
    assert!(rows.len() >= 4, "{heading}");
    rows
}

#[test]
fn each_example_matches_the_sample_event_without_a_warning() {
    for (_, filter) in rows("| To match | Filter |") {
        assert_eq!(
            evaluate(&filter, EVENT, Some(ME)).as_deref(),
            Ok("true"),
            "{filter}"
        );
        warnings::check(&filter, &[], &[]);
    }
}

#[test]
fn each_expression_has_the_value_shown() {
    for (expression, shown) in rows("| Expression | Value |") {
        let value = evaluate(&expression, EVENT, Some(ME));
        assert_eq!(
            value.as_deref().unwrap_or("an error"),
            shown,
            "{expression}"
        );
    }
}

#[test]
fn each_mistake_gets_the_message_shown() {
    for (filter, message) in rows("| Filter | Error |") {
        assert_eq!(Filter::parse(&filter).unwrap_err().to_string(), message);
    }
    for (filter, message) in rows("| Filter | Warning |") {
        warnings::check(&filter, &[], &[&message]);
    }
}
