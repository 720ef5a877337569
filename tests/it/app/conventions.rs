use axiom::internals::api::{Paging, blocking};

use crate::support::TestApp;

#[test]
fn the_frameworks_own_errors_have_the_common_shape() {
    let app = TestApp::start();
    assert!(app.get("/nothing").error(404).contains("/api/v1/nothing"));
    assert!(app.delete("/secrets").error(405).contains("DELETE"));
    assert!(app.delete("/secrets/abc").error(400).contains("{id}"));
    let too_large = app.send("POST", "/secrets", &vec![b' '; (4 << 20) + 1]);
    assert!(too_large.error(413).contains("4 MiB"));
}

#[test]
fn a_bad_body_is_refused_with_the_field_or_the_place() {
    let app = TestApp::start();
    for (body, expected) in [
        (&br#"{"name": 5}"#[..], "name: invalid type"),
        (br#"{"value": "x"}"#, "missing field `name`"),
        (b"", "missing field `name`"),
        (br#"["A", "x", null]"#, "must be a JSON object"),
        (br#"{"name": "A","#, "line 1 column 13"),
        (br#"{"name": "A", "value": "x"} more"#, "trailing"),
    ] {
        let message = app.send("POST", "/secrets", body).error(400);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn paging_has_a_default_and_a_ceiling() {
    let page = |page, limit| Paging::new(page, limit).map(|it| (it.offset(), it.limit));
    assert_eq!(page(None, None).unwrap(), (0, 20));
    assert_eq!(page(Some(3), Some(501)).unwrap(), (1000, 500));
    assert_eq!(page(Some(usize::MAX), None).unwrap(), (usize::MAX, 20));
    assert!(
        page(Some(0), None)
            .unwrap_err()
            .message
            .starts_with("page:")
    );
    assert!(
        page(None, Some(0))
            .unwrap_err()
            .message
            .starts_with("limit:")
    );
}

#[tokio::test]
async fn a_panic_is_a_500_that_does_not_quote_it() {
    let error = blocking::<()>(|| panic!("hunter2")).await.unwrap_err();
    assert_eq!(error.error_code, 500);
    assert!(!error.message.contains("hunter2"));
}
