//! The changelog's wiki markup reads as the document that it was made from.

use axiom::internals::sources::jira::wiki::plain_text;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (markup, expected) in cases {
        let plain = plain_text(markup, &|id| (id == "a1").then_some("Sample Ana"));
        assert_eq!(plain.text, *expected, "{markup}");
    }
}

#[test]
fn formatting_goes_and_words_stay() {
    check(&[
        (
            "It takes *9 s*, _or_ +so+ -not- {{x = 1}}.",
            "It takes 9 s, or so not x = 1.",
        ),
        (
            "*_both_* un{*}believ{*}able {color:#f00}red{color}",
            "both unbelievable red",
        ),
        (r"\*not bold\* a\\b", "*not bold* a\nb"),
        (
            "[docs|https://example.com/a_b_] [https://example.com]",
            "docs (https://example.com/a_b_) https://example.com",
        ),
        ("[~accountid:a1] and [~accountid:b2]", "@Sample Ana and @b2"),
        (
            r#"!a.png|width=9,alt="plan.png"! !b.png! [^c.pdf]"#,
            "[picture: plan.png] [picture] [attachment]",
        ),
    ]);
}

#[test]
fn what_only_looks_like_markup_stays() {
    let texts = [
        "snake_case_name and 2*3*4",
        "well-known, 2027-03-09, a - b - c, -5 to -3",
        "Stop! See a.txt!",
        "list[0] = {} in C:\\temp, C++ and C++",
        "https://example.com/_a_/-b-",
        "é * ü",
    ];
    check(&texts.map(|it| (it, it)));
}

#[test]
fn blocks_are_laid_out_as_in_a_document() {
    check(&[
        (
            "h1. Top\r\n\r\nbq. a\n----\n{panel:title=x}\nb\n{panel}",
            "Top\na\n---\nb",
        ),
        (
            "* a\n*# b\n*# c\n* d\n\n# e",
            "- a\n  1. b\n  2. c\n- d\n1. e",
        ),
        (
            "||a||b||\n|[x|https://example.com]| |",
            "a | b\nx (https://example.com) | ",
        ),
        (
            "a\n{code:java}\nif *x*:\n\n  y\n{code}\n{noformat}_z_{noformat}",
            "a\nif *x*:\n\n  y\n_z_",
        ),
    ]);
}
