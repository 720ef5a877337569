//! Repositories that are kept with jsonschema-tools.

use std::fs;

use serde_json::{Value, json};

use super::scratch::Scratch;

const SETTINGS: &str = ".jsonschema-tools.yaml";
const CURRENT: &str = "schemas/shop/order/current.yaml";
const FIRST: &str = "schemas/shop/order/1.0.0.yaml";

const COMMON: &str = "\
title: fragment/common
$id: /fragment/common/1.0.0
$schema: https://json-schema.org/draft-07/schema#
type: object
additionalProperties: false
required: [$schema]
properties:
  $schema: {type: string}
  count: {type: integer, minimum: 0}
";

const ORDER: &str = "\
title: shop/order
description: An order was placed.
$id: /shop/order/1.0.0
$schema: https://json-schema.org/draft-07/schema#
type: object
definitions:
  code: {type: string, maxLength: 8}
allOf:
  - $ref: /fragment/common/1.0.0#
  - required: [item]
    properties:
      item: {$ref: './#/definitions/code', description: What was ordered.}
      origin: {$ref: /fragment/common/1.0.0, required: [count]}
      left: {$ref: '#/allOf/1/properties/origin/properties/count'}
      gift: {type: string, enum: [yes, no]}
examples:
  - {$schema: {$ref: '#/$id'}, item: tea}
";

fn repository(settings: &str) -> Scratch {
    let folder = Scratch::new();
    let usual = "schemaBasePath: ./schemas/\nshouldGenerateExample: true\n";
    folder.write(SETTINGS, format!("{usual}{settings}"));
    folder.write("schemas/fragment/common/current.yaml", COMMON);
    folder.write(CURRENT, ORDER);
    folder
}

fn released(settings: &str) -> Scratch {
    let folder = repository(settings);
    folder.run("materialize .").passes(&[FIRST]);
    folder
}

fn yaml_only() -> Scratch {
    released("contentTypes: [yaml]\n")
}

fn replace(folder: &Scratch, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(folder.path(file)).unwrap();
    assert!(text.contains(old), "no {old:?} in {text}");
    folder.write(file, text.replace(old, new));
}

/// Releases a changed copy of the first version without asking Axiom.
fn release_by_hand(folder: &Scratch, old: &str, new: &str) {
    let second = "schemas/shop/order/1.1.0.yaml";
    fs::copy(folder.path(FIRST), folder.path(second)).unwrap();
    replace(folder, second, "order/1.0.0", "order/1.1.0");
    replace(folder, second, old, new);
    fs::copy(folder.path(second), folder.path(CURRENT)).unwrap();
}

#[test]
fn fragments_are_merged_numbers_bounded_and_examples_filled_in() {
    let folder = released("");
    let order = folder.read_json("schemas/shop/order/1.0.0.json");
    let count = json!({"type": "integer", "minimum": 0, "maximum": 9007199254740991_u64});
    assert_eq!(order["allOf"], Value::Null);
    assert_eq!(order["additionalProperties"], false);
    assert_eq!(order["required"], json!(["$schema", "item"]));
    assert_eq!(order["properties"]["count"], count);
    assert_eq!(order["properties"]["left"], count);
    assert_eq!(order["properties"]["origin"]["required"], json!(["count"]));
    assert_eq!(order["properties"]["gift"]["enum"], json!(["yes", "no"]));
    let example = json!({"$schema": "/shop/order/1.0.0", "item": "tea"});
    assert_eq!(order["examples"], json!([example]));
    assert_eq!(
        folder.read_json("schemas/fragment/common/1.0.0.json")["examples"],
        json!([{"$schema": "/fragment/common/1.0.0", "count": 1351079888211148_u64}])
    );
    for top in [".", "schemas"] {
        let outcome = folder.run(&format!("check {top}"));
        outcome.passes(&["Checked 2 versions of 2 schemas: all in order."]);
    }
    let validate =
        |event: Value| folder.pipe(event.to_string().as_bytes(), "validate - --schema-dir .");
    validate(example).passes(&["1 event valid."]);
    validate(json!({"$schema": "/shop/order/latest", "item": "tea", "count": -1}))
        .fails(&["$.count"]);
    folder
        .run(&format!("diff {FIRST} {CURRENT}"))
        .passes(&["No changes."]);
}

#[test]
fn an_edit_without_a_new_version_fails_at_its_place_unless_it_is_only_words() {
    let folder = yaml_only();
    replace(&folder, CURRENT, "What was ordered.", "The article.");
    folder
        .run("check .")
        .passes(&["only in words ($.item: new wording"]);
    replace(
        &folder,
        CURRENT,
        "required: [item]",
        "required: [item, gift]",
    );
    let place = format!("{CURRENT}: error: $.gift: is now `required`");
    folder
        .run("check .")
        .fails(&[&place, "a released version never changes"]);
    folder
        .run("materialize .")
        .fails(&["a released version never changes"]);
}

#[test]
fn a_break_that_only_axiom_sees_is_an_error_until_it_is_released() {
    let folder = yaml_only();
    replace(&folder, CURRENT, "order/1.0.0", "order/1.1.0");
    replace(&folder, CURRENT, "maxLength: 8", "maxLength: 4");
    for command in ["check .", "materialize ."] {
        folder
            .run(command)
            .fails(&["error: $.item: `maxLength` changed from 8 to 4"]);
    }
    release_by_hand(&folder, "maxLength: 8", "maxLength: 4");
    folder.run("check .").passes(&[
        "warning: $.item: `maxLength`",
        "jsonschema-tools allows that",
    ]);
}

#[test]
fn a_break_that_both_see_is_an_error_unless_its_test_is_skipped() {
    let folder = yaml_only();
    release_by_hand(&folder, "gift:", "present:");
    folder
        .run("check .")
        .fails(&["1.1.0.yaml: error: $.gift: property removed"]);
    let skipping = |id: &str| {
        let skip = format!("skipSchemaTestCases: {{'{id}': [schema-version-compatibility]}}");
        folder.write(SETTINGS, format!("schemaBasePath: schemas\n{skip}"));
        folder.run("check .")
    };
    skipping("(shop|store)/order/1.*").passes(&["warning: $.gift", "`skipSchemaTestCases` skips"]);
    skipping("/shop/order/1.0.0").fails(&["error: $.gift"]);
    skipping("(").fails(&[SETTINGS, "is not a regular expression"]);
}

#[test]
fn an_unknown_keyword_is_an_error_only_where_it_can_be_corrected() {
    let folder = yaml_only();
    let fragment = "schemas/fragment/common/1.0.0.yaml";
    for file in [fragment, "schemas/fragment/common/current.yaml", FIRST] {
        replace(&folder, file, "minimum: 0", "mimimum: 0");
    }
    folder.run("check .").passes(&[&format!(
        "{fragment}: warning: $.count: `mimimum` is not a JSON Schema keyword; validation ignores it"
    )]);
    let event = br#"{"$schema": "/shop/order/1.0.0", "item": "tea", "count": -1}"#;
    folder.pipe(event, "validate - --schema-dir .").passes(&[]);

    replace(&folder, CURRENT, "order/1.0.0", "order/2.0.0");
    replace(
        &folder,
        CURRENT,
        "{type: string, enum",
        "{mexLength: 3, type: string, enum",
    );
    for command in ["check .", "materialize ."] {
        folder
            .run(command)
            .fails(&["current.yaml: error: $.gift: `mexLength` is not"]);
    }
    replace(&folder, CURRENT, "mexLength", "maxLength");
    folder.run("materialize .").passes(&["2.0.0.yaml"]);
}

#[test]
fn another_repository_is_read_from_disk_and_never_fetched() {
    let folder = yaml_only();
    let refund = ORDER.replace("shop/order", "shop/refund");
    folder.write(".second/shop/refund/current.yaml", refund);
    let settings = format!(".second/{SETTINGS}");
    folder.write(&settings, "schemaBaseUris: [., 'https://schemas.example/']");
    folder
        .run("materialize .second")
        .fails(&["nothing is fetched from https://schemas.example/"]);
    folder
        .run("materialize .second --schema-dir .second --schema-dir .")
        .passes(&["refund/1.0.0.yaml"]);
    folder
        .run("check .second --schema-dir schemas")
        .passes(&["all in order"]);
    folder.write(&settings, "schemaBaseUris: [., ../schemas/]");
    folder.run("check .second").passes(&["all in order"]);
    folder.write(&settings, "schemaBasePath: ../schemas");
    folder
        .run("check .second")
        .fails(&["schemaBasePath: names no folder inside"]);
}

#[test]
fn links_may_be_missing_or_text_files() {
    let folder = yaml_only();
    for link in ["1.0.0", "latest", "latest.yaml"] {
        fs::remove_file(folder.path("schemas/shop/order").join(link)).unwrap();
        let link = format!("schemas/fragment/common/{link}");
        fs::remove_file(folder.path(&link)).unwrap();
        folder.write(&link, "1.0.0.yaml");
    }
    folder.write("schemas/fragment/common/current.yaml", "1.0.0.yaml");
    replace(&folder, CURRENT, "common/1.0.0#", "common/latest.yaml#");
    folder.run("check .").passes(&["all in order"]);
}

#[cfg(unix)]
#[test]
fn materialize_moves_the_latest_links_only_forwards() {
    let folder = released("");
    let target = |link: &str| fs::read_link(folder.path("schemas/shop/order").join(link)).unwrap();
    for version in ["order/1.2.0", "order/1.1.0"] {
        folder.write(CURRENT, ORDER.replace("order/1.0.0", version));
        folder.run("materialize .").passes(&["Wrote"]);
    }
    assert_eq!(
        ["1.1.0", "latest", "latest.yaml", "latest.json"].map(target),
        ["1.1.0.yaml", "1.2.0.yaml", "1.2.0.yaml", "1.2.0.json"].map(std::path::PathBuf::from)
    );
}

#[test]
fn files_of_one_version_must_agree_in_the_formats_that_are_kept() {
    let folder = released("");
    folder.edit("schemas/shop/order/1.0.0.json", |it| {
        it["required"] = json!(["item"])
    });
    folder
        .run("check .")
        .fails(&["1.0.0.json: error: differs from shop/order/1.0.0.yaml"]);
    folder.write(SETTINGS, "schemaBasePath: schemas\ncontentTypes: [yaml]");
    folder
        .run("check .")
        .passes(&["1.0.0.json: warning: differs"]);
}

#[test]
fn an_id_may_be_the_end_of_the_path() {
    let folder = repository("");
    replace(&folder, CURRENT, "$id: /shop/order", "$id: /order");
    folder.run("materialize .").passes(&[]);
    folder.run("check .").passes(&["is only the end of"]);
    let event = br#"{"$schema": "/order/1.0.0"}"#;
    folder
        .pipe(event, "validate - --schema-dir .")
        .fails(&["$.item: is required"]);
}

#[test]
fn what_cannot_be_released_as_jsonschema_tools_would_is_refused() {
    let fragment = "schemas/fragment/common/current.yaml";
    for (file, old, new, cause) in [
        (
            CURRENT,
            "gift: {",
            "count: {",
            "$.count: the parts of an `allOf` give `type`",
        ),
        (
            CURRENT,
            "'#/$id'",
            "'../../../../x'",
            "leaves the repository",
        ),
        (
            CURRENT,
            "'#/$id'",
            "'file:///etc/hostname'",
            "nothing is fetched",
        ),
        (CURRENT, "'#/$id'", "'#/examples'", "loops back"),
        (CURRENT, "'#/$id'", "'#/title'", "which is not the `$id`"),
        (
            fragment,
            "{type: string}",
            "{$ref: /shop/order/1.0.0}",
            "loop back",
        ),
        (
            fragment,
            "{type: string}",
            "{pattern: a+}",
            "write an event under `examples`",
        ),
    ] {
        let folder = repository("");
        replace(&folder, file, old, new);
        folder.run("materialize .").fails(&[cause]);
        assert!(!folder.path(FIRST).exists());
    }
}

#[test]
fn a_released_yaml_file_may_not_change_after_the_base() {
    let folder = released("");
    folder.commit();
    fs::remove_file(folder.path("schemas/shop/order/1.0.0.json")).unwrap();
    replace(&folder, FIRST, "\n", "\r\n");
    folder.run("check . --base HEAD").passes(&[]);
    replace(&folder, FIRST, "was placed", "came");
    folder
        .run("check . --base HEAD")
        .fails(&["1.0.0.yaml: error: has changed since HEAD"]);
}
