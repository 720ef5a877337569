//! What is refused before it is ever run.

use axiom::internals::filter::Filter;

/// The error must start at `column`, cover `length` characters, and say `part`.
#[track_caller]
fn check(expression: &str, column: usize, length: usize, part: &str) {
    let error = Filter::parse(expression).unwrap_err();
    assert_eq!(
        (error.span.column(), error.span.length()),
        (column, length),
        "{error}"
    );
    assert!(
        error.to_string().starts_with(&format!("column {column}: ")),
        "{error}"
    );
    assert!(error.message.contains(part), "{error}");
}

#[test]
fn habits_from_other_languages_get_their_fix() {
    check("event.type = 'push'", 12, 1, "write `==`");
    check("event.type === 'push'", 14, 1, "write `==`");
    check("true & false", 6, 1, "write `&&`");
    check("${event.type == 'push'}", 1, 2, "without `${`");
    check("event.type == ‘push’", 15, 1, "straight quotes");
    check(r"event.ref.matches('\d')", 20, 2, r"write `\\`");
    check("event.sourceData.empty", 18, 5, "write `['empty']`");
}

#[test]
fn broken_syntax_says_what_was_expected() {
    check("event.type == 'push", 15, 5, "never closed");
    check("(1 + 2", 7, 0, "expected `)`");
    check("1 +", 4, 0, "expected a value");
    check("[1, ]", 5, 1, "expected a value");
    check("[1 2]", 4, 1, "expected `,` or `]`");
    check("true AND false", 6, 3, "expected an operator");
    check("true ? 1", 9, 0, "expected `:`");
    check("{1: 2, 3}", 1, 1, "every key");
    check("99999999999999999999", 1, 20, "64 bits");
}

#[test]
fn nothing_but_data_is_in_reach() {
    check("true; false", 5, 1, "`;`");
    check("System.exit(1)", 1, 6, "unknown name `System`");
    check("fn:length('a')", 1, 2, "unknown name `fn`");
}

#[test]
fn columns_count_characters_across_lines() {
    check("'🛒é' ==\n  #", 11, 1, "`#`");
}

#[test]
fn unknown_names_and_methods_suggest_known_ones() {
    check("evnt.type", 1, 4, "did you mean `event`?");
    check("event.source == jira", 17, 4, "a string needs quotes");
    check(
        "[1].stream().anyMatch(item -> itme)",
        31,
        4,
        "did you mean `item`?",
    );
    check(
        "[1].stream().map(x -> x).count() == x",
        37,
        1,
        "unknown name `x`",
    );
    check(
        "event.missing.startswith('a')",
        15,
        10,
        "did you mean `startsWith`?",
    );
    check("event.type.getClass()", 12, 8, "unknown method `getClass`");
    check("'a'.trim(1)", 5, 4, "takes no arguments");
    check("[1].stream().filter(true)", 21, 4, "a lambda");
    check("[1].contains(x -> x)", 14, 1, "a lambda can only");
}

#[test]
fn a_written_pattern_is_checked_at_once() {
    check("'a'.matches('a)(b')", 13, 6, "unopened group");
    check("'a'.matches('a*+a')", 13, 6, "possessive");
    check("'a'.matches('a{2}+')", 13, 7, "possessive");
    check("'a'.matches('(?U)a')", 13, 7, "the flag `U`");
    check("'a'.matches('(?=a)a')", 13, 8, "look-around");
    for refused in [
        r"(a)\\1",
        "(?>a)",
        "(?x)a",
        r"\\G",
        r"\\cA",
        r"\\p{InGreek}",
    ] {
        let expression = format!("'a'.matches('{refused}')");
        check(&expression, 13, refused.len() + 2, "not valid");
    }
}
