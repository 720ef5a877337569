//! Whom a comment mentions.

use axiom::internals::sources::github::normalize::mentions;

#[test]
fn mentions_are_those_that_github_would_link() {
    let cases: &[(&str, &[&str])] = &[
        (
            "@ana, (@ben-b) and @Ana again. _@cy_",
            &["ana", "ben-b", "cy"],
        ),
        (
            "cc @org/core-team.\r\n> @quoted",
            &["org/core-team", "quoted"],
        ),
        ("ana@example.com https://example.com/@ana @ @-", &[]),
        ("`@a` ``@b`` <!-- @c --> @d", &["d"]),
        (
            "```java\r\n@Override\r\n```\r\n@after\n~~~\n@unclosed",
            &["after"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(mentions(text), *expected, "{text}");
    }
}

#[test]
fn code_links_and_addresses_hide_a_mention_and_emphasis_does_not() {
    for text in [
        "`one\n@no` @yes",
        "``a ` @no`` @yes",
        "````\n```\n@no\n```\n@no\n````\n@yes",
        "~~~\n```\n@no\n~~~\n@yes",
        "- ```\n  @no\n  ```\n- @yes",
        "1. a\n   - b\n     ```\n     @no\n     ```\n\n@yes",
        "> ```\n> @no\n\n@yes",
        "Text\n\n    @no\n\n@yes",
        "- a\n\n    @yes",
        "**@yes**",
        "_@yes_",
        "__@yes__, ~~@yes~~",
        "a stray ` and @yes",
        "\\`@yes\\`",
        "| a |\n|---|\n|@yes|",
        "[@no](https://example.com/@no \"@no\") ![@no](a.png) @yes",
        "[see][1] @yes\n\n[1]: https://example.com/?by=@no",
        "<https://example.com/?by=@no> https://example.com/?by=@no www.example.com/#@no @yes",
        "<!--\n@no\n\n@no\n-->\n@yes",
        "a <!-- b\n@no --> @yes\n\n<!-- @no",
        "<details><summary title=\"> @no\">@yes</summary>\n<pre>\n@no\n</pre></details>",
        "<CODE>@no</CODE> <a href=\"x\">@no</a> <b>@yes</b>",
        "a_@no a+@no.example <a@no.example> \"a b\"@no.example @yes.",
        "谢谢@yes",
    ] {
        assert_eq!(mentions(text), ["yes"], "{text}");
    }
    assert_eq!(
        mentions("**@org/a_team**, `@org/no` and @ana_corp"),
        ["org/a_team", "ana_corp"]
    );
}
