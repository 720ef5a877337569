//! The file itself: backups, damage, and other format versions.

use std::fs;
use std::path::Path;

use axiom::internals::store::{
    Documents, FORMAT_VERSION, Migration, Store, StoreError, Table, Transaction, check_backup,
};
use sha2::{Digest, Sha256};

use super::{Scratch, all_events, enlarge, fill, open_migrating};

const NOTES: Documents<String> = Documents::new(Table::SETTINGS);

fn add_note(transaction: &mut Transaction) -> Result<(), StoreError> {
    NOTES.put(transaction, "note", &"migrated".to_owned())
}

fn note(store: &Store) -> Option<String> {
    NOTES.get(&store.read().unwrap(), "note").unwrap()
}

fn closed_store() -> Scratch {
    let scratch = Scratch::new();
    fill(&scratch.store, 0..200, 0);
    scratch.store.close().unwrap();
    scratch
}

/// Why the file was refused, after checking that it was left as it was.
#[track_caller]
fn refusal(path: &Path) -> StoreError {
    let before = fs::read(path).unwrap();
    let error = Store::open(path).err().expect("the file was accepted");
    assert!(fs::read(path).unwrap() == before, "changed: {error}");
    error
}

/// Each way to spoil a file, with its name.
fn spoiled(whole: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut flipped = whole.to_vec();
    for at in memchr::memmem::find_iter(whole, b"WEB-150-") {
        flipped[at] ^= 1;
    }
    [
        ("cut in half", whole[..whole.len() / 2].to_vec()),
        ("cut in its header", whole[..100].to_vec()),
        ("a flipped bit", flipped),
        ("some other file", b"id,name\n1,web\n".repeat(1_000)),
    ]
}

#[test]
fn a_backup_made_beside_a_writer_holds_whole_commits() {
    let scratch = Scratch::new();
    fill(&scratch.store, 0..100, 0);
    let backup = scratch.folder.path().join("backup.redb");
    std::thread::scope(|threads| {
        threads.spawn(|| (1..9).for_each(|it| fill(&scratch.store, it * 100..it * 100 + 100, 0)));
        scratch.store.backup(&backup).unwrap();
    });
    check_backup(&backup).unwrap();
    let copied = all_events(&Store::open(&backup).unwrap());
    assert!(!copied.is_empty() && copied.len().is_multiple_of(500));
    assert_eq!(copied, all_events(&scratch.store)[..copied.len()]);
}

#[test]
fn a_spoiled_file_is_neither_a_backup_nor_a_store_and_is_left_untouched() {
    let scratch = closed_store();
    for (how, bytes) in spoiled(&fs::read(&scratch.path).unwrap()) {
        fs::write(&scratch.path, bytes).unwrap();
        let checked = check_backup(&scratch.path);
        let is_refused = matches!(checked, Err(StoreError::NotABackup { .. }));
        assert!(is_refused, "{how}: {checked:?}");
        let message = refusal(&scratch.path).to_string();
        assert!(message.contains("axiom restore"), "{how}: {message}");
    }
}

#[test]
fn a_large_spoiled_file_can_be_read_but_neither_written_nor_copied() {
    let scratch = Scratch::new();
    fill(&scratch.store, 0..200, 0);
    enlarge(&scratch.store);
    scratch.store.close().unwrap();
    let [_, _, (_, flipped), _] = spoiled(&fs::read(&scratch.path).unwrap());
    fs::write(&scratch.path, &flipped).unwrap();

    let store = Store::open(&scratch.path).unwrap();
    assert_eq!(store.read().unwrap().last_seq().unwrap().0, 1_000);
    let backup = scratch.folder.path().join("backup.redb");
    for refused in [store.write(add_note), store.backup(&backup), store.check()] {
        assert!(
            matches!(refused, Err(StoreError::Damaged { .. })),
            "{refused:?}"
        );
    }
    store.close().unwrap();
    assert!(!backup.exists());
    let migrated = open_migrating(&scratch.path, &[|it, _| add_note(it)]).err();
    assert!(
        matches!(migrated, Some(StoreError::Damaged { .. })),
        "{migrated:?}"
    );
    assert!(fs::read(&scratch.path).unwrap() == flipped);
}

#[test]
fn a_large_file_is_newer_only_if_its_format_number_is_sound() {
    let scratch = Scratch::new();
    enlarge(&scratch.store);
    scratch.store.close().unwrap();
    let sound = fs::read(&scratch.path).unwrap();
    let mut rotten = sound.clone();
    let counter = [&b"axiom_format"[..], &FORMAT_VERSION.to_be_bytes()].concat();
    for at in memchr::memmem::find_iter(&sound, &counter) {
        rotten[at + counter.len() - 1] ^= 4;
    }
    fs::write(&scratch.path, rotten).unwrap();
    assert!(matches!(refusal(&scratch.path), StoreError::Damaged { .. }));

    fs::write(&scratch.path, sound).unwrap();
    let newer = open_migrating(&scratch.path, &[|it, _| add_note(it)]).unwrap();
    newer.close().unwrap();
    assert!(matches!(refusal(&scratch.path), StoreError::Newer { .. }));
}

#[test]
fn another_programs_redb_file_is_refused() {
    let scratch = closed_store();
    fs::remove_file(&scratch.path).unwrap();
    let database = redb::Database::create(&scratch.path).unwrap();
    let transaction = database.begin_write().unwrap();
    let table = redb::TableDefinition::<u64, u64>::new("scores");
    transaction.open_table(table).unwrap().insert(1, 2).unwrap();
    transaction.commit().unwrap();
    drop(database);
    assert!(matches!(refusal(&scratch.path), StoreError::Damaged { .. }));
    assert!(check_backup(&scratch.path).is_err());
}

#[test]
fn a_newer_store_is_left_untouched_even_after_a_crash() {
    let scratch = closed_store();
    let newer = open_migrating(&scratch.path, &[|it, _| add_note(it)]).unwrap();
    let crashed = scratch.folder.path().join("crashed.redb");
    fs::copy(&scratch.path, &crashed).unwrap();
    newer.close().unwrap();
    for path in [&scratch.path, &crashed] {
        let error = refusal(path);
        let is_newer =
            matches!(error, StoreError::Newer { found, .. } if found == FORMAT_VERSION + 1);
        assert!(is_newer, "{error}");
        assert!(matches!(check_backup(path), Err(StoreError::Newer { .. })));
    }
}

#[test]
fn an_older_store_is_backed_up_then_migrated_once() {
    let scratch = closed_store();
    let migrated = open_migrating(&scratch.path, &[|it, _| add_note(it)]).unwrap();
    assert_eq!(note(&migrated).as_deref(), Some("migrated"));
    assert_eq!(all_events(&migrated).len(), 1_000);

    let backup = (scratch.folder.path()).join(format!(
        "backups/before-upgrade-from-format-{FORMAT_VERSION}.redb"
    ));
    let backup = Store::open(backup).unwrap();
    assert_eq!(note(&backup), None);
    assert_eq!(all_events(&backup), all_events(&migrated));

    migrated.close().unwrap();
    open_migrating(&scratch.path, &[|_, _| panic!("it ran again")]).unwrap();
}

#[test]
fn a_failed_migration_is_rolled_back_whole() {
    let scratch = closed_store();
    let migrations: [Migration; 2] = [
        |it, _| add_note(it),
        |_, _| Err(StoreError::Other("no".to_owned())),
    ];
    let failed = open_migrating(&scratch.path, &migrations).err();
    assert!(matches!(failed, Some(StoreError::Migration { .. })));

    let store = Store::open(&scratch.path).unwrap();
    assert_eq!(note(&store), None);
    assert_eq!(all_events(&store).len(), 1_000);
}

#[test]
fn the_dictionary_that_stored_events_depend_on_never_changes() {
    let dictionary = include_bytes!("../../../src/store/dictionary.txt");
    assert_eq!(
        hex::encode(Sha256::digest(dictionary)),
        "d9682599ce74bdc422d8a834ba204b3ffdf02f232c4024e37e49d7bfc5ed8caf"
    );
}
