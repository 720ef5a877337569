//! YAML as people save it, YAML that would never end, and schemas in another language.

use serde_json::json;

use super::scratch::{Scratch, savings};

const HEADER: &str = "title: a\n$id: /a/1.0.0\n";
const DESCRIPTOR: &str = "eventName: A\npublishingSystem: ci\ndescription: An a.\nscope: public\nversions: [{version: 1.0.0}]\n";

#[test]
fn yaml_reads_the_same_however_it_was_saved() {
    let schema = format!(
        "---\n# Café\n{HEADER}properties:\n  200: &word {{enum: [no, on, '1', 1.0.0, True, 010, 18446744073709552000]}}\n  null: true\n  y: {{<<: *word, title: '2026-10-21'}}\n"
    );
    let values = json!(["no", "on", "1", "1.0.0", true, 8, 18446744073709552000.0]);
    for (schema, descriptor) in savings(&schema).into_iter().zip(savings(DESCRIPTOR)) {
        let folder = Scratch::new();
        folder.write("a/current.yml", schema);
        folder.write("a/descriptor.yaml", descriptor);
        folder.run("materialize .").passes(&["a/1.0.0.yaml"]);
        assert_eq!(
            folder.read_json("a/1.0.0.json")["properties"],
            json!({"200": {"enum": values}, "null": true, "y": {"enum": values, "title": "2026-10-21"}})
        );
        folder.run("check .").passes(&["all in order"]);
    }
}

#[test]
fn faulty_yaml_names_its_line() {
    for (text, cause) in [
        ("title: b\n", "line 3"),
        ("type: [object\nrequired: []\n", "not valid YAML"),
        ("items: *nowhere\n", "line 3"),
        ("---\ntitle: b\n", "not valid YAML"),
    ] {
        let folder = Scratch::new();
        folder.write("a/current.yaml", format!("{HEADER}{text}"));
        folder
            .run("check .")
            .fails(&["a/current.yaml: error: ", cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_grows_without_bound_is_refused_within_400_mb() {
    let steps = |first: &str, step: &dyn Fn(usize) -> String| {
        let steps = String::from_iter((1..40).map(step));
        format!("definitions:\n  d0: {first}\n{steps}")
    };
    let aliases = |n| format!("  d{n}: &d{n} [{}]\n", format!("*d{}, ", n - 1).repeat(9));
    let merges = |n| format!("  d{n}: &d{n} {{<<: [*d{0}, *d{0}], k{n}: *d{0}}}\n", n - 1);
    let reference = |n: usize| format!("{{$ref: '#/definitions/d{}'}}, ", n - 1);
    let references = |n| format!("  d{n}: {{allOf: [{}]}}\n", reference(n).repeat(9));
    let lists = |n| format!("  d{n}: [{}]\n", reference(n).repeat(9));
    let long = "x".repeat(1_000_000);
    let union = "{anyOf: [{minimum: 1}, {minimum: 2}]}, {anyOf: [{maximum: 8}, {maximum: N}]}, ";
    let unions = String::from_iter((10..50).map(|n| union.replace('N', &n.to_string())));
    for text in [
        steps("&d0 ha", &aliases),
        steps("&d0 {a: b}", &merges),
        format!("default: &long {long}\nenum: [{}]", "*long, ".repeat(5000)),
        steps("{}", &references),
        steps("[]", &lists),
        format!("allOf: [{unions}]"),
        format!("default: {}{}", "[".repeat(100_000), "]".repeat(100_000)),
        format!("default:\n{}a", "- ".repeat(100_000)),
    ] {
        let folder = Scratch::new();
        folder.write("a/current.yaml", format!("{HEADER}{text}"));
        let mut capped = std::process::Command::new("sh");
        capped
            .args(["-c", r#"ulimit -v 400000; exec "$0" schemas check ."#])
            .arg(crate::support::axiom().get_program());
        let ran = crate::support::Ran::of(capped.current_dir(folder.path("")));
        assert!(ran.expect(1).contains("limit"), "{ran:?}");
    }
}

#[test]
fn avro_is_refused_by_name() {
    let record = r#"{"type": "record", "name": "A", "fields": []}"#;
    let listing = r#"{"versions": [{"version": "1.0.0", "valueSchema": "A_v1.avdl"}]}"#;
    for (file, text) in [
        ("a/current.json", record),
        ("a/1.0.0.avsc", record),
        ("event/a/A_v1.avdl", "protocol A {}"),
        ("a/descriptor.json", listing),
    ] {
        let folder = Scratch::new();
        folder.write(file, text);
        folder
            .run("check .")
            .fails(&[file, "Avro", "Axiom's schemas are JSON Schema"]);
    }
}
