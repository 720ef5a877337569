//! Bodies that are not plain UTF-8.

use super::*;

#[test]
fn a_body_is_read_or_its_encoding_is_named() {
    let rig = Rig::start();
    let send = |body: &[u8]| rig.send_as(TOKEN, "ci/v1/events", body);
    let marked = format!("\u{feff}{}", deploy(1));
    send(&Vec::from_iter(
        marked.encode_utf16().flat_map(u16::to_le_bytes),
    ))
    .expect(201);
    for (body, cause) in [
        (&b"{\"service\": \"caf\xe9\"}"[..], "not UTF-8"),
        (&b"\x1f\x8b\x08\x00"[..], "compressed with gzip"),
    ] {
        assert_says(text(&send(body).expect(400)["message"]), cause);
    }
}
