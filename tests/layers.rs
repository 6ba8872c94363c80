//! Imports run one way, in the order of the table in `docs/design.md`.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use regex_lite::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The folders that the table names, lowest first.
fn layers() -> Vec<String> {
    let design = fs::read_to_string(root().join("docs/design.md")).unwrap();
    let table = design.lines().skip_while(|line| !line.starts_with("| Folder"));
    let rows = table.take_while(|line| line.starts_with('|')).skip(2);
    rows.map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(&path).flat_map(sources).collect(),
        false => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

/// The layers that a file names in a path that starts with `crate::`.
fn imports(file: &Path, layers: &[String]) -> BTreeSet<String> {
    let text = fs::read_to_string(file).unwrap();
    let paths = Regex::new(r"crate::(\{[^;]*|\w+)").unwrap();
    // rustfmt puts each part of a nested import at the start of a line, or after a comma.
    let parts = Regex::new(r"(?:^|^\{|, |\n +)(\w+)").unwrap();
    let named = paths.captures_iter(&text).flat_map(|path| {
        Vec::from_iter(parts.captures_iter(&path[1]).map(|part| part[1].to_owned()))
    });
    named.filter(|name| layers.contains(name)).collect()
}

#[test]
fn the_table_names_every_folder_and_none_imports_from_a_later_one() {
    let layers = layers();
    let folders = entries(&root().join("src")).filter(|path| path.is_dir());
    let names = folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned());
    assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(layers.clone()));
    for (rank, layer) in layers.iter().enumerate().filter(|(_, layer)| *layer != "bin") {
        for file in sources(root().join("src").join(layer)) {
            assert_eq!(imports(&file, &layers[rank + 1..]), BTreeSet::new(), "{}", file.display());
        }
    }
}

#[test]
fn the_verifier_knows_only_the_rules_and_the_formats() {
    let files =
        ["proof", "formats"].into_iter().flat_map(|it| sources(root().join("src").join(it)));
    let is_trusted =
        |file: &PathBuf| !file.ends_with("proof/export.rs") && !file.ends_with("tests.rs");
    let used = files.filter(is_trusted).flat_map(|file| imports(&file, &layers()));
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(used)), ["formats", "game", "text"]);
}
