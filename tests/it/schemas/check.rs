//! `materialize`, `check` and `diff` on repositories made by hand.

use std::fs;

use serde_json::{Value, json};

use super::scratch::{Scratch, build_finished, savings};

const CURRENT: &str = "ci/build/finished/current.json";
const FIRST: &str = "ci/build/finished/1.0.0.json";
const DESCRIPTOR: &str = "ci/build/finished/descriptor.json";

fn released() -> Scratch {
    let repository = Scratch::new();
    repository.release(&build_finished("1.0.0"));
    repository
}

fn requiring_seconds(version: &str) -> Value {
    let mut schema = build_finished(version);
    schema["required"] = json!(["status", "seconds"]);
    schema
}

fn descriptor(versions: Value) -> Value {
    json!({"name": "Build finished", "definingSystem": "ci", "description": "A build ended.", "scope": "public", "versions": versions})
}

#[test]
fn a_breaking_edit_is_stopped_until_it_is_a_new_major_version() {
    let repository = released();
    repository
        .run("check .")
        .passes(&["Checked 1 version of 1 schema: all in order."]);
    let breaking = "ci/build/finished/current.json: error: $.seconds: is now `required`; \
                    this breaks FULL compatibility with 1.0.0; make it optional, or start 2.0.0";

    repository.write_json(CURRENT, &requiring_seconds("1.0.0"));
    repository
        .run("check .")
        .fails(&["a released version never changes", breaking]);
    repository
        .run("materialize .")
        .fails(&["a released version never changes", "such as 1.1.0"]);
    assert_eq!(repository.read_json(FIRST), build_finished("1.0.0"));

    repository.write_json(CURRENT, &requiring_seconds("1.1.0"));
    repository
        .run("check .")
        .fails(&["1.1.0 is not materialized", breaking]);

    repository.release(&requiring_seconds("2.0.0"));
    repository
        .run("check .")
        .passes(&["Checked 2 versions of 1 schema: all in order."]);
    repository
        .run("materialize .")
        .passes(&["already materialized"]);
}

#[test]
fn versions_sort_as_numbers() {
    let repository = Scratch::new();
    repository.release(&build_finished("1.9.0"));
    let mut next = build_finished("1.10.0");
    next["properties"]["branch"] = json!({"type": "string"});
    next["properties"]["status"]["enum"] = json!(["passed", "failed", "skipped"]);
    repository.release(&next);
    repository
        .run("check .")
        .passes(&["1.10.0.json: warning: $.status: `enum` gained [skipped]"]);

    repository.release(&build_finished("1.11.0"));
    repository.run("check .").fails(&[
        "1.11.0.json: error: $.branch: property removed",
        "with 1.10.0",
    ]);
}

#[test]
fn a_descriptor_sets_the_mode_and_the_version_to_keep() {
    let repository = released();
    repository.release(&requiring_seconds("1.1.0"));
    let check = |versions| {
        repository.write_json(DESCRIPTOR, &descriptor(versions));
        repository.run("check .")
    };
    let second = |mode| json!({"version": "1.1.0", "compatibilityMode": mode});
    check(json!([{"version": "1.0.0"}, {"version": "1.1.0"}])).fails(&["breaks FULL"]);
    check(json!([{"version": "1.0.0"}, second("BACKWARD")])).fails(&["breaks BACKWARD"]);
    check(json!([{"version": "1.0.0"}, second("FORWARD")])).passes(&["all in order"]);
    check(json!([second("NONE")])).passes(&["1.0.0 is not listed"]);

    repository.release(&requiring_seconds("2.0.0"));
    let third =
        |to| json!({"version": "2.0.0", "compatibilityMode": "BACKWARD", "compatibleVersion": to});
    check(json!([second("NONE"), third("1.1.0")])).passes(&[]);
    check(json!([second("NONE"), third("1.0.0")])).fails(&[
        "2.0.0.json: error: $.seconds",
        "BACKWARD compatibility with 1.0.0",
    ]);
    check(json!([second("NONE"), third("1.5.0")]))
        .fails(&["versions[1].compatibleVersion: 1.5.0 is not a released version"]);
    check(json!([second("NONE"), third("2.0.0")])).fails(&["compatibleVersion"]);
    check(json!([second("NONE"), second("NONE")])).fails(&["listed twice"]);
    check(json!([second("NONE"), {"version": "3.0.0"}])).fails(&["there is no 3.0.0.json"]);
    check(json!([second("SIDEWAYS")])).fails(&[
        "descriptor.json: error: versions[0].compatibilityMode",
        "`BACKWARD`",
    ]);
}

#[test]
fn a_descriptor_says_whose_the_schema_is() {
    let repository = released();
    let check = |member: &str, value: &str| {
        let mut descriptor = descriptor(json!([{"version": "1.0.0"}]));
        descriptor[member] = json!(value);
        repository.write_json(DESCRIPTOR, &descriptor);
        repository.run("check .")
    };
    check("scope", "internal").passes(&["all in order"]);
    check("scope", "secret").fails(&["scope: unknown variant `secret`"]);
    check("documentationUrl", "https://example.com/docs").passes(&["all in order"]);
    check("documentationUrl", "docs").fails(&["documentationUrl: relative URL"]);
    check("owner", "ci").fails(&["unknown field `owner`"]);
    for member in ["name", "definingSystem", "description"] {
        check(member, " ").fails(&[&format!("{member}: is blank")]);
    }
}

#[test]
fn a_draft_7_repository_is_released_checked_and_validated_against() {
    let draft_7 = |version| {
        let mut schema = build_finished(version);
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["definitions"] = json!({"pair": {"items": [{"type": "string"}]}});
        schema["properties"]["step"] = json!({"$ref": "#/definitions/pair"});
        schema
    };
    let repository = Scratch::new();
    repository.release(&draft_7("1.0.0"));
    repository.run("check .").passes(&["all in order"]);
    let event = json!({"$schema": "/ci/build/finished/1.0.0", "status": "passed", "step": [1, 2]});
    repository
        .pipe(event.to_string().as_bytes(), "validate - --schema-dir .")
        .fails(&["$.step[0]: must be of type string"]);

    let mut next = draft_7("1.1.0");
    next["definitions"]["pair"]["items"][0]["type"] = json!("integer");
    repository.release(&next);
    repository.run("check .").fails(&["$.step[0]: retyped"]);
}

#[test]
fn hidden_files_and_node_modules_are_skipped() {
    let repository = released();
    for file in [
        ".cache/1.0.0.json",
        "ci/node_modules/1.0.0.json",
        "ci/build/finished/.draft.json",
    ] {
        repository.write(file, "not JSON");
    }
    repository
        .run("check .")
        .passes(&["1 version of 1 schema: all in order"]);
}

#[test]
fn each_fault_names_its_file_and_its_cause() {
    let with = |keyword: &str, value| {
        let mut schema = build_finished("1.0.0");
        schema[keyword] = value;
        schema.to_string()
    };
    for (file, text, cause) in [
        (
            CURRENT,
            with("title", json!("ci/other")),
            "`title` is \"ci/other\"",
        ),
        (
            CURRENT,
            with("$id", json!("/ci/build/finished/1.0")),
            "`$id` must end in a version",
        ),
        (
            FIRST,
            with("$id", json!("/ci/build/finished/1.0.1")),
            "`$id` is \"/ci/build/finished/1.0.1\"",
        ),
        (
            FIRST,
            with("examples", json!([{"status": "lost"}])),
            "$: example 1 is not valid ($.status: must be one of [passed, failed])",
        ),
        (
            FIRST,
            with(
                "properties",
                json!({"a": {"type": "string", "examples": [1]}}),
            ),
            "$.a: example 1 is not valid",
        ),
        (
            FIRST,
            with("$ref", json!("current.json")),
            "$: `$ref` \"current.json\" names another file",
        ),
        (
            CURRENT,
            with("properties", json!({"a": {"prefixItems": []}})),
            "$.a: `prefixItems` is not supported",
        ),
        (
            CURRENT,
            "{\n\n  \"a\": 1,\n}".to_owned(),
            "not valid JSON: trailing comma at line 4",
        ),
        (
            DESCRIPTOR,
            "{\n\"name\" 1".to_owned(),
            "not valid JSON: expected `:` at line 2",
        ),
        (CURRENT, "\n".to_owned(), "the file is empty"),
        (DESCRIPTOR, "{}".to_owned(), "missing field `name`"),
        (
            "ci/build/finished/1.1.json",
            "{}".to_owned(),
            "has no place in a lineage",
        ),
    ] {
        let repository = released();
        repository.write(file, text);
        repository
            .run("check .")
            .fails(&[&format!("{file}: error: {cause}")]);
    }
}

#[test]
fn a_folder_that_is_no_repository_is_refused() {
    let folder = Scratch::new();
    folder.write("package.json", "{}");
    folder.run("check .").fails(&["holds no schemas"]);
    folder
        .run("materialize gone")
        .fails(&["gone", "give the folder"]);
    released()
        .run("check ci/build/finished")
        .fails(&["give the repository's top folder"]);
}

#[test]
fn materialize_writes_nothing_while_any_schema_has_a_fault() {
    let repository = Scratch::new();
    repository.write_json(CURRENT, &build_finished("1.0.0"));
    repository.write_json(
        "other/current.json",
        &json!({"$id": "/other/1.0.0", "title": "other", "type": "object", "examples": [1]}),
    );
    repository
        .run("materialize .")
        .fails(&["other/current.json: error: $: example 1 is not valid"]);
    assert!(!repository.path(FIRST).exists());
}

#[test]
fn a_released_file_may_not_change_after_the_base() {
    let repository = Scratch::new();
    repository.commit();
    let first = format!("inner/{FIRST}");
    repository.write_json(&first, &build_finished("1.0.0"));
    repository.write_json(
        "inner/ci/build/finished/1.1.0.json",
        &build_finished("1.1.0"),
    );
    repository.commit();
    repository.run("check inner --base HEAD~1").passes(&[]);

    repository.write(
        &first,
        savings(&build_finished("1.0.0").to_string()).pop().unwrap(),
    );
    repository.run("check inner --base HEAD").passes(&[]);

    let mut reworded = build_finished("1.0.0");
    reworded["description"] = json!("Other words.");
    repository.write_json(&first, &reworded);
    repository.run("check inner").passes(&[]);
    repository
        .run("check inner --base HEAD")
        .fails(&["1.0.0.json: error: has changed since HEAD"]);

    fs::remove_file(repository.path(&first)).unwrap();
    repository
        .run("check inner --base HEAD")
        .fails(&["1.0.0.json: error: was deleted since HEAD"]);
    repository
        .run("check inner --base no-such-branch")
        .fails(&["cannot compare with --base no-such-branch"]);
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let schemas = savings(&format!("{:#}", build_finished("1.0.0")));
    let descriptors = savings(&format!("{:#}", descriptor(json!([{"version": "1.0.0"}]))));
    for (schema, descriptor) in schemas.iter().zip(descriptors) {
        let repository = Scratch::new();
        repository.write(CURRENT, schema);
        repository.write(DESCRIPTOR, descriptor);
        repository.run("materialize .").passes(&[]);
        assert_eq!(repository.read_json(FIRST), build_finished("1.0.0"));
        repository.write(FIRST, schema);
        repository.run("check .").passes(&["all in order"]);
        repository
            .run(&format!("diff {FIRST} {CURRENT}"))
            .passes(&["No changes."]);
    }
    let repository = released();
    repository.write(CURRENT, b"{\n\"title\": \"caf\xe9\"}");
    repository
        .run("check .")
        .fails(&["line 2 is not UTF-8 text"]);
}

#[test]
fn diff_lists_the_changes_and_the_modes_that_they_keep() {
    let repository = released();
    let mut next = requiring_seconds("1.1.0");
    next["properties"]["branch"] = json!({"$ref": "/common/name.json"});
    repository.write("common/name.json", r#"{"type": "string"}"#);
    repository.write_json(CURRENT, &next);
    let outcome = repository.run(&format!("diff {FIRST} {CURRENT}"));
    outcome.passes(&[]);
    assert_eq!(
        outcome.text,
        "$.branch: property added\n$.seconds: is now `required` (breaks BACKWARD, FULL)\nKeeps: FORWARD\n"
    );
    repository
        .run(&format!("diff {FIRST} common/name.json"))
        .passes(&["Keeps: NONE"]);
    repository
        .run(&format!("diff {FIRST} gone.json"))
        .fails(&["gone.json"]);
}

#[test]
fn a_duplicate_key_is_a_fault_in_any_file() {
    let twice = "{\"allOf\": [{\"maximum\": -1.5,\n\"maxim\\u0075m\": 2}]}";
    let cause = "duplicate key \"maximum\" at line 2";
    for file in [CURRENT, FIRST, DESCRIPTOR] {
        let repository = released();
        repository.write(file, twice);
        repository
            .run("check .")
            .fails(&[&format!("{file}: error: {cause}")]);
    }

    let repository = released();
    repository.write("common/1.0.0.json", twice);
    repository.edit(CURRENT, |it| it["items"] = json!({"$ref": "/common/1.0.0"}));
    repository.run("materialize .").fails(&[cause]);
    repository
        .run(&format!("diff {FIRST} common/1.0.0.json"))
        .fails(&[cause]);
    repository
        .pipe(
            br#"{"$schema": "/common/1.0.0"}"#,
            "validate - --schema-dir .",
        )
        .fails(&[cause]);
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let repository = released();
    let file = fs::File::create(repository.path(CURRENT)).unwrap();
    file.set_len((32 << 20) + 1).unwrap();
    for command in ["check .", &format!("diff {FIRST} {CURRENT}")] {
        repository.run(command).fails(&["over the limit of 32 MB"]);
    }
}
