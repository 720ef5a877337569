//! Seeded text about an imaginary web shop, varied enough not to flatter a compressor.

use fastrand::Rng;

/// A template's `{name}` is replaced by one of the choices of that name, which `|` separates.
const CHOICES: [(&str, &str); 13] = [
    (
        "bug",
        "{Thing} {fails} {when}|{Thing} {fails} on {platform}|{Thing} {fails} for {people}",
    ),
    (
        "wish",
        "{Change} the {thing} for {people}|{Change} the {thing} on {platform}|\
         Show the {thing} next to the {thing}|Let {people} skip the {thing}",
    ),
    (
        "thing",
        "cart total|checkout form|order history|gift card balance|address picker|search box|\
         product gallery|invoice PDF|refund flow|stock counter|wish list|coupon field|\
         shipping estimate|password reset email|size chart|review widget|tax summary|\
         payment retry|returns label|price filter|cookie banner|delivery calendar|\
         loyalty statement|catalogue import|sales report|currency switcher|store locator|\
         newsletter sign-up|order confirmation|recommendation strip|audit trail|packing slip",
    ),
    (
        "fails",
        "shows stale data|times out|is rounded wrongly|loses focus|renders twice|stays blank|\
         returns a 500|ignores the locale|overflows its box|drops the last row|flickers|\
         forgets its selection|takes ten seconds|cannot be reached by keyboard|sorts backwards",
    ),
    (
        "when",
        "after signing in|when the session expires|with more than {number} items|\
         after a partial refund|on a slow connection|around midnight|in a second tab|\
         when a coupon is removed|after going back|during a deployment|with an empty basket|\
         when the name has an accent|under heavy load|after changing country",
    ),
    (
        "platform",
        "Safari|Firefox|Android tablets|small phones|the kiosk|staging|the Canadian site|iOS",
    ),
    (
        "people",
        "guests|returning customers|wholesale buyers|support agents|warehouse staff|\
         screen reader users|customers abroad|store managers|first-time visitors",
    ),
    (
        "change",
        "redesign|cache|translate|simplify|speed up|document|measure|paginate|validate|rebuild",
    ),
    (
        "cause",
        "a missing index|a race between two requests|the new feature flag|an expired certificate|\
         the upgraded date library|an unbounded query|a cache key without the region|\
         floating point arithmetic|last week's migration|the retry loop|a third-party script",
    ),
    (
        "sentence",
        "The {thing} {fails} {when}.|We had {number} reports from {people} this week.|\
         It looks like {cause}, but nobody has confirmed that yet.|\
         To reproduce it, open the {thing} on {platform} and reload {when}.|\
         Request {hash} took {number} ms, most of it waiting on the {thing}.|\
         The plan is to {change} the {thing} first and leave the {thing} for later.|\
         This started with commit {hash}, which also touched the {thing}.|\
         {People} work around it by using {platform} instead.|\
         Logs are at https://logs.example.com/trace/{hash}{hash} for the next {number} hours.|\
         We are done when {people} can use the {thing} {when} without help.|\
         Finance needs the {thing} to agree with the {thing} before the quarter ends.|\
         Out of scope: anything to do with {cause}.",
    ),
    (
        "remark",
        "I can reproduce this on {platform}.|Traced it to {cause}.|Fix is up for review in {hash}.|\
         Checked on {platform}, and it looks right now.|Still happens {when}, though less often.|\
         I would rather {change} the {thing} than patch this again.|\
         Another {number} tickets came in from {people}.|Ruled out {cause}.|\
         Deployed {hash} to staging; please have a look.|{sentence}",
    ),
    (
        "question",
        "could you check the {thing} on {platform}?|do you think this is {cause}?|\
         is it safe to {change} the {thing} this week?|what should {people} see {when}?",
    ),
    (
        "aside",
        "regression|follow-up|needs a test|reported by support|second attempt|phase 1|urgent",
    ),
];

pub fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.u32(..all.len() as u32) as usize]
}

pub fn summary(rng: &mut Rng, is_bug: bool) -> String {
    choose(rng, if is_bug { "bug" } else { "wish" })
}

/// The same summary with a different note at its end.
pub fn reworded(rng: &mut Rng, summary: &str) -> String {
    match summary.split_once(" (") {
        Some((bare, _)) => bare.to_owned(),
        None => format!("{summary} ({})", choose(rng, "aside")),
    }
}

pub fn description(rng: &mut Rng) -> String {
    let paragraphs = (0..rng.u8(1..=4)).map(|_| several(rng, "sentence", 4));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

pub fn comment(rng: &mut Rng) -> String {
    several(rng, "remark", 5)
}

pub fn question(rng: &mut Rng) -> String {
    choose(rng, "question")
}

fn several(rng: &mut Rng, name: &str, at_most: u8) -> String {
    let sentences = (0..rng.u8(1..=at_most)).map(|_| choose(rng, name));
    sentences.collect::<Vec<_>>().join(" ")
}

/// A capital in `name` asks for a capital in the result.
fn choose(rng: &mut Rng, name: &str) -> String {
    let found = CHOICES.iter().find(|it| it.0.eq_ignore_ascii_case(name));
    let Some((_, choices)) = found else {
        return match name {
            "hash" => format!("{:07x}", rng.u32(..1 << 28)),
            _ => rng.u32(2..400).to_string(),
        };
    };
    let template = pick(rng, &choices.split('|').collect::<Vec<_>>());
    let mut text = String::new();
    for (index, part) in template.split(['{', '}']).enumerate() {
        match index % 2 {
            0 => text.push_str(part),
            _ => text.push_str(&choose(rng, part)),
        }
    }
    if name.starts_with(char::is_uppercase) {
        text[..1].make_ascii_uppercase();
    }
    text
}
