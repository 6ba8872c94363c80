//! A brain as it is sent to Gomocup: a zip with one or more Windows programs at its top level.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::{
    game::{Rule, Variant},
    platform::text::quoted,
};

const MAX_FILES: usize = 10_000;
const MAX_GIGABYTES: u64 = 2;

/// Dropping it removes the unpacked files.
pub struct Package {
    pub folder: TempDir,
    pub program: PathBuf,
}

impl Package {
    /// Writes only plain files, and only inside a new temporary folder.
    pub fn unpack(zip: &Path, variant: Variant) -> Result<Self> {
        let mut archive = ZipArchive::new(File::open(zip)?)?;
        let entries = checked_entries(&mut archive)?;
        let top_level = entries.iter().filter(|(_, path)| path.components().count() == 1);
        let program = choose(top_level.filter_map(|(_, path)| path.to_str()), variant)
            .context("it has no pbrain*.exe at its top level, where the Gomocup judge looks")?;

        let folder = TempDir::with_prefix("shisan-brain-")?;
        for (index, path) in &entries {
            let mut unpack = || -> Result<()> {
                let (entry, path) = (archive.by_index(*index)?, folder.path().join(path));
                fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
                let size = entry.size();
                let written = io::copy(&mut entry.take(size + 1), &mut File::create_new(path)?)?;
                ensure!(written == size, "it is not of the size that the zip states");
                Ok(())
            };
            unpack()
                .with_context(|| format!("cannot unpack {}", quoted(&path.to_string_lossy())))?;
        }
        Ok(Self { program: folder.path().join(program), folder })
    }
}

/// The index and the relative path of each file.
fn checked_entries(archive: &mut ZipArchive<File>) -> Result<Vec<(usize, PathBuf)>> {
    ensure!(archive.len() <= MAX_FILES, "it holds over {MAX_FILES} files");
    let (mut entries, mut bytes) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = quoted(&entry.name()?);
        let path =
            entry.enclosed_name().with_context(|| format!("{name} leads out of its folder"))?;
        ensure!(!entry.is_symlink(), "{name} is a link");
        bytes = bytes.saturating_add(entry.size());
        ensure!(bytes <= MAX_GIGABYTES << 30, "it unpacks to over {MAX_GIGABYTES} GB");
        entries.extend((!entry.is_dir()).then_some((index, path)));
    }
    Ok(entries)
}

/// As the judge does: by how well the name's ending suits the game, then one with `64` in it.
fn choose<'a>(names: impl Iterator<Item = &'a str>, variant: Variant) -> Option<&'a str> {
    let ranked = names.filter_map(|name| {
        let lower = name.to_lowercase();
        let stem = lower.strip_suffix(".exe").filter(|stem| stem.starts_with("pbrain"))?;
        Some(((fit(stem, variant), stem.contains("64")), Reverse(lower.clone()), name))
    });
    ranked.max().map(|(.., name)| name)
}

/// From 4 for `_renju-15` down to 1 for no such ending, and 0 for one that names another game.
fn fit(stem: &str, variant: Variant) -> u8 {
    let stem = ["_64", "-64", "64"].iter().find_map(|end| stem.strip_suffix(end)).unwrap_or(stem);
    let ending = stem.rsplit_once('_').map_or("", |(_, ending)| ending);
    let is_rule = |word| Rule::ALL.into_iter().any(|rule| league(rule) == word);
    let is_size = |word| matches!(word, "15" | "20");
    let (rule, size) = (league(variant.rule), variant.size.to_string());
    match ending.split_once('-') {
        Some(both) if is_rule(both.0) && is_size(both.1) => 4 * u8::from(both == (rule, &size)),
        None if is_rule(ending) => 3 * u8::from(ending == rule),
        None if is_size(ending) => 2 * u8::from(ending == size),
        _ => 1,
    }
}

fn league(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "freestyle",
        Rule::ExactFive => "standard",
        Rule::Renju => "renju",
        Rule::Caro | Rule::CaroExact => "caro",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_program_is_chosen_by_rule_then_size_then_width() {
        let names = [
            "setup64.exe",
            "pbrain-a.txt",
            "pbrain-a.exe",
            "pbrain-a64.exe",
            "pbrain-a_20.exe",
            "pbrain-a_renju.exe",
            "PBRAIN-A_RENJU-15.EXE",
            "pbrain-a_caro.exe",
            "pbrain-a_caro_64.exe",
        ];
        for (rule, size, chosen) in [
            (Rule::Renju, 15, "PBRAIN-A_RENJU-15.EXE"),
            (Rule::Renju, 20, "pbrain-a_renju.exe"),
            (Rule::CaroExact, 15, "pbrain-a_caro_64.exe"),
            (Rule::Freestyle, 20, "pbrain-a_20.exe"),
            (Rule::ExactFive, 15, "pbrain-a64.exe"),
        ] {
            assert_eq!(choose(names.into_iter(), Variant { rule, size }), Some(chosen));
        }
        assert_eq!(choose(names[..2].iter().copied(), Variant::DEFAULT), None);
        assert_eq!(choose(names[4..6].iter().copied(), Variant::DEFAULT), Some(names[4]));
    }
}
