//! Imports run one way, in the order of the table in `docs/design.md`.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use syn::{UseTree, visit::Visit};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The folders that the table names, such as `game` and `engine/search`, lowest first.
fn layers() -> Vec<String> {
    let design = fs::read_to_string(root().join("docs/design.md")).unwrap();
    let table = design.lines().skip_while(|line| !line.starts_with("| Folder"));
    let rows = table.take_while(|line| line.starts_with('|')).skip(2);
    rows.map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

fn entries(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(on_disk(folder)).unwrap();
    entries.map(move |it| format!("{folder}/{}", it.unwrap().file_name().to_str().unwrap()))
}

fn on_disk(path: &str) -> PathBuf {
    root().join("src").join(path)
}

/// A layer's tests may use those above it, so they are left out.
fn sources(path: &str) -> Vec<String> {
    if on_disk(path).is_dir() {
        return entries(path).flat_map(|entry| sources(&entry)).collect();
    }
    Vec::from_iter((path.ends_with(".rs") && !path.ends_with("tests.rs")).then(|| path.to_owned()))
}

/// Every path that a file writes, in a `use` or elsewhere.
#[derive(Default)]
struct Paths {
    prefix: Vec<String>,
    found: Vec<Vec<String>>,
}

impl Visit<'_> for Paths {
    fn visit_use_tree(&mut self, tree: &UseTree) {
        let outer = self.prefix.len();
        match tree {
            UseTree::Path(it) => self.prefix.push(it.ident.to_string()),
            UseTree::Name(it) => self.prefix.push(it.ident.to_string()),
            UseTree::Rename(it) => self.prefix.push(it.ident.to_string()),
            UseTree::Glob(_) | UseTree::Group(_) => {}
        }
        self.found.push(self.prefix.clone());
        syn::visit::visit_use_tree(self, tree);
        self.prefix.truncate(outer);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.found.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    /// A `super` in an inline module starts one level lower, and those are tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// The layers that a file reaches by `crate::` or `super::`.
fn imports(file: &str, layers: &[String]) -> BTreeSet<String> {
    let mut paths = Paths::default();
    paths.visit_file(&syn::parse_file(&fs::read_to_string(on_disk(file)).unwrap()).unwrap());
    let module = Vec::from_iter(file.trim_end_matches(".rs").trim_end_matches("/mod").split('/'));
    let from_root = |path: &Vec<String>| {
        let ups = path.iter().take_while(|it| *it == "super").count();
        let (base, rest) = match path.first()?.as_str() {
            "crate" => (&module[..0], &path[1..]),
            "super" => (&module[..module.len() - ups], &path[ups..]),
            _ => return None,
        };
        Some(base.iter().copied().chain(rest.iter().map(String::as_str)).collect::<PathBuf>())
    };
    let reached = Vec::from_iter(paths.found.iter().filter_map(from_root));
    layers.iter().filter(|&it| reached.iter().any(|path| path.starts_with(it))).cloned().collect()
}

#[test]
fn the_table_names_every_folder_and_none_imports_from_a_later_one() {
    let layers = layers();
    let folders = [".", "engine", "toolkit"].into_iter().flat_map(entries);
    let folders = folders.filter(|it| on_disk(it).is_dir()).map(|it| it.replace("./", ""));
    let folders = folders.filter(|it| it != "engine" && it != "toolkit");
    assert_eq!(BTreeSet::from_iter(folders), BTreeSet::from_iter(layers.clone()));
    for (rank, layer) in layers.iter().enumerate().filter(|(_, layer)| *layer != "bin") {
        for file in sources(layer) {
            assert_eq!(imports(&file, &layers[rank + 1..]), BTreeSet::new(), "{file}");
        }
    }
}

#[test]
fn the_verifier_knows_only_the_rules_and_the_formats() {
    let files = ["proof", "formats"].into_iter().flat_map(sources);
    let used = BTreeSet::from_iter(files.flat_map(|file| imports(&file, &layers())));
    assert_eq!(Vec::from_iter(used), ["formats", "game", "platform", "proof"]);
}
