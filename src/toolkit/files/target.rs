//! The one rule for writing a file that a user has named.
//!
//! It may replace an empty file, or Shisan's own output of the same kind unless that is read-only.
//! Anything else takes `--force`. The name is checked before the work starts, and the file is
//! written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::atomic;

/// So much of a file is enough to tell whether it is ours.
const HEAD_BYTES: u64 = 1 << 20;

/// A kind of file that Shisan writes.
#[derive(Clone, Copy)]
pub struct Kind {
    /// For messages, such as "a proof".
    pub name: &'static str,
    /// Whether a file that starts with this text was written by Shisan, and is of this kind.
    pub is_ours: fn(&str) -> bool,
}

/// A name that has passed the rule.
pub struct Target {
    path: PathBuf,
    kind: Kind,
    force: bool,
}

impl Target {
    /// Fails if writing would. It leaves no file behind.
    pub fn new(path: &Path, kind: Kind, force: bool) -> Result<Self> {
        let target = Self { path: path.to_owned(), kind, force };
        target.check().with_context(|| target.failure())?;
        Ok(target)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(|file| file.write_all(contents.as_ref()))
    }

    /// Checks again, since the work may have taken hours.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = self.check().and_then(|()| atomic::replace_with(&self.path, fill));
        written.with_context(|| self.failure())
    }

    fn check(&self) -> Result<()> {
        let name = self.path.to_string_lossy();
        ensure!(!self.path.is_dir() && !name.ends_with(path::is_separator), "it is a folder");
        match fs::metadata(&self.path) {
            Ok(old) if !old.is_file() => return Ok(()),
            Ok(old) if !self.force => {
                ensure!(!old.permissions().readonly(), "it is read-only; --force replaces it");
                let mut head = Vec::new();
                File::open(&self.path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
                ensure!(
                    head.is_empty() || (self.kind.is_ours)(&encoding_rs::UTF_8.decode(&head).0),
                    "it is not {} that Shisan wrote, so it stays; --force replaces it",
                    self.kind.name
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

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: Kind = Kind { name: "a note", is_ours: |head| head.starts_with("ours") };

    fn write(path: &Path, force: bool) -> Result<(), String> {
        let written = Target::new(path, NOTE, force).and_then(|target| target.write("ours, new"));
        written.map_err(|error| error.root_cause().to_string())
    }

    #[test]
    fn only_an_empty_file_or_our_own_is_replaced_unless_forced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let foreign = "it is not a note that Shisan wrote, so it stays; --force replaces it";
        for (old, force, result, new) in [
            ("", false, Ok(()), "ours, new"),
            ("ours, old", false, Ok(()), "ours, new"),
            ("mine", false, Err(foreign.to_owned()), "mine"),
            ("mine", true, Ok(()), "ours, new"),
        ] {
            fs::write(&path, old).unwrap();
            assert_eq!(write(&path, force), result);
            assert_eq!(fs::read_to_string(&path).unwrap(), new);
        }
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(write(&path, false).unwrap_err(), "it is read-only; --force replaces it");
        assert_eq!(write(folder.path(), true).unwrap_err(), "it is a folder");
        assert!(Target::new(&folder.path().join("no/such"), NOTE, true).is_err());
    }

    #[test]
    fn a_failed_write_leaves_nothing_and_a_file_that_came_meanwhile_stays() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::new(&folder.path().join("file"), NOTE, false).unwrap();
        let half = |file: &mut dyn Write| file.write_all(b"ou").and(Err(ErrorKind::Other.into()));
        assert!(target.write_with(half).is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        fs::write(target.path(), "mine").unwrap();
        assert!(target.write("ours").is_err());
        assert_eq!(fs::read_to_string(target.path()).unwrap(), "mine");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_judged_by_its_file_and_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("file", &link).unwrap();
        assert_eq!(write(&link, false), Ok(()));
        assert!(link.is_symlink() && fs::read_to_string(&file).unwrap() == "ours, new");
        fs::write(&file, "mine").unwrap();
        assert!(write(&link, false).is_err());
    }
}
