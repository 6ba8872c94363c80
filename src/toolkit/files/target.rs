//! The one rule for writing a file that a user has named.
//!
//! It may replace an empty file, or one of the same kind that is exactly as Shisan left it and not
//! read-only. Anything else takes `--force`, and not even that replaces a file that the same run uses.
//! The name is checked before the work starts, and the file is written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, write::GzEncoder};

use super::{atomic, seal};
use crate::formats::gzip;

/// What SQLite adds to a book's name, for the files that hold its latest changes.
const BOOK_ENDINGS: [&str; 4] = ["", "-wal", "-shm", "-journal"];

/// A kind of file that Shisan writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sgf,
    SgfTree,
    Psq,
    SavedGame,
    AnnotatedSgf,
    Proof,
    ReviewPage,
    MatchReport,
    /// A library or bare moves. Their readers may not take a seal, so they are never known as ours.
    Unsealed,
}

impl Kind {
    /// For messages. It is also part of each seal, so a change would break those in users' files.
    fn name(self) -> &'static str {
        match self {
            Self::Sgf => "an SGF game",
            Self::SgfTree => "an SGF tree",
            Self::Psq => "a .psq game",
            Self::SavedGame => "a saved game",
            Self::AnnotatedSgf => "an annotated SGF",
            Self::Proof => "a proof",
            Self::ReviewPage => "a review page",
            Self::MatchReport => "a match report",
            Self::Unsealed => "known to be a file",
        }
    }
}

/// The files that one run reads or writes, each with what it is to the run.
#[derive(Clone, Default)]
pub struct FilesInUse(Vec<(PathBuf, &'static str)>);

impl FilesInUse {
    /// `role` follows the file's name and "is" in a message.
    pub fn with(
        mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        role: &'static str,
    ) -> Self {
        self.0.extend(paths.into_iter().map(|path| (path.as_ref().to_owned(), role)));
        self
    }

    pub fn with_games(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.with(paths, "the game file itself")
    }

    pub fn with_book(self, book: Option<&Path>) -> Self {
        let named = book.map(|it| atomic::destination(it).unwrap_or_else(|_| it.to_owned()));
        let with_endings = |book: PathBuf| {
            BOOK_ENDINGS.map(|ending| [book.as_os_str(), ending.as_ref()].join("".as_ref()))
        };
        self.with(named.into_iter().flat_map(with_endings), "the book")
    }

    /// Fails if writing `path` would. It leaves no file behind, and counts as in use from now on.
    pub fn target(&mut self, path: &Path, kind: Kind, force: bool) -> Result<Target> {
        let target = Target { path: path.to_owned(), kind, force, others: self.clone() };
        target.check().with_context(|| target.failure())?;
        self.0.push((path.to_owned(), "another output of this command"));
        Ok(target)
    }
}

/// A name that has passed the rule.
pub struct Target {
    path: PathBuf,
    kind: Kind,
    force: bool,
    others: FilesInUse,
}

impl Target {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|file| file.write_all(contents.as_ref()))
    }

    /// Checks again, since the work may have taken hours.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let is_sealed = self.kind != Kind::Unsealed && !self.is_stream();
        let fill = |file: &mut dyn Write| match is_sealed {
            true => seal::write_sealed(file, self.kind.name(), fill),
            false => fill(file),
        };
        let pack = |file: &mut dyn Write| {
            if !self.is_packed() {
                return fill(file);
            }
            let mut packer = GzEncoder::new(file, Compression::default());
            fill(&mut packer).and_then(|()| packer.try_finish())
        };
        let written = self.check().and_then(|()| atomic::replace_with(&self.path, pack));
        written.with_context(|| self.failure())
    }

    fn is_packed(&self) -> bool {
        self.kind == Kind::Proof
            && self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"))
    }

    /// The seal of a packed file is inside, since gzip takes nothing after its end.
    fn is_sealed(&self, length: u64) -> io::Result<bool> {
        let (file, kind) = (File::open(&self.path)?, self.kind.name());
        if !self.is_packed() {
            return seal::is_sealed(file, length, kind);
        }
        let Ok(length) = gzip::unpacked_length(&self.path, u32::MAX.into()) else {
            return Ok(false);
        };
        Ok(seal::is_sealed(gzip::unpacking(file)?, length, kind).unwrap_or(false))
    }

    /// A pipe or a device, which holds nothing that could be lost.
    fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|it| !it.is_file())
    }

    fn check(&self) -> Result<()> {
        let name = self.path.to_string_lossy();
        ensure!(!self.path.is_dir() && !name.ends_with(path::is_separator), "it is a folder");
        if self.is_stream() {
            return Ok(());
        } else if let Some((_, role)) =
            self.others.0.iter().find(|it| is_same_file(&it.0, &self.path))
        {
            bail!("{name} is {role}");
        }
        match fs::metadata(&self.path) {
            Ok(old) if !self.force => {
                ensure!(!old.permissions().readonly(), "it is read-only; --force replaces it");
                let kind = self.kind.name();
                ensure!(
                    old.len() == 0 || self.is_sealed(old.len())?,
                    "it is not {kind} that Shisan wrote, or it was changed since or is from \
                    before release 1.0, so it stays; \
                    --force replaces it"
                );
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        atomic::draft_for(&self.path).map(drop)
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// Under any name or link, and also if the file is yet to be made.
fn is_same_file(one: &Path, other: &Path) -> bool {
    // Opening a named pipe to identify it would wait for a writer.
    match one.is_file() && other.is_file() {
        true => same_file::is_same_file(one, other).unwrap_or(false),
        false => {
            atomic::destination(one).is_ok_and(|it| atomic::destination(other).ok() == Some(it))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(path: &Path, force: bool) -> Result<Target> {
        FilesInUse::default().target(path, Kind::Proof, force)
    }

    fn write(path: &Path, force: bool) -> Result<(), String> {
        let written = target(path, force).and_then(|target| target.write("ours, new"));
        written.map_err(|error| error.root_cause().to_string())
    }

    #[test]
    fn only_an_empty_file_or_our_own_is_replaced_unless_forced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "").unwrap();
        assert_eq!([write(&path, false), write(&path, false)], [Ok(()), Ok(())]);
        assert!(FilesInUse::default().target(&path, Kind::Sgf, false).is_err());
        fs::write(&path, "mine").unwrap();
        assert!(write(&path, false).unwrap_err().ends_with("so it stays; --force replaces it"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
        assert_eq!(write(&path, true), Ok(()));
        assert_eq!(fs::read_to_string(&path).unwrap().trim_end(), "ours, new");
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(write(&path, false).unwrap_err(), "it is read-only; --force replaces it");
        assert_eq!(write(folder.path(), true).unwrap_err(), "it is a folder");
        assert!(target(&folder.path().join("no/such"), true).is_err());
    }

    #[test]
    fn a_failed_write_leaves_nothing_and_a_file_that_came_meanwhile_stays() {
        let folder = tempfile::tempdir().unwrap();
        let target = target(&folder.path().join("file"), false).unwrap();
        let half = |file: &mut dyn Write| file.write_all(b"ou").and(Err(ErrorKind::Other.into()));
        assert!(target.write_with(half).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        fs::write(target.path(), "mine").unwrap();
        assert!(target.write("ours").is_err());
        assert_eq!(fs::read_to_string(target.path()).unwrap(), "mine");
    }

    #[cfg(unix)]
    #[test]
    fn not_even_force_replaces_a_file_in_use_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("game"), "mine").unwrap();
        fs::hard_link(at("game"), at("twin")).unwrap();
        for (to, link) in [("game", "link"), ("book", "to-book"), ("out", "to-out"), (".", "here")]
        {
            std::os::unix::fs::symlink(to, at(link)).unwrap();
        }
        let mut files =
            FilesInUse::default().with_games([at("game")]).with_book(Some(&at("to-book")));
        files.target(&at("out"), Kind::Proof, true).unwrap();
        for (names, role) in [
            ("game twin link here/game", "the game file itself"),
            ("book to-book here/book book-wal", "the book"),
            ("out to-out here/out", "another output of this command"),
        ] {
            for name in names.split(' ') {
                let error = files.target(&at(name), Kind::Sgf, true).err().unwrap();
                assert!(error.root_cause().to_string().ends_with(role), "{name}");
            }
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_judged_by_its_file_and_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("file", &link).unwrap();
        assert_eq!(write(&link, false), Ok(()));
        assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().trim_end() == "ours, new");
        fs::write(&file, "mine").unwrap();
        assert!(write(&link, false).is_err());
    }
}
