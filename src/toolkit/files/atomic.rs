//! Writing a file so that a crash or a full disk leaves the old contents or the new.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::formats::versioned;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// For files whose names are ours. A name that a user gives needs a [`super::Target`].
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |file| file.write_all(contents.as_ref()))
}

pub fn replace_json(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, versioned::to_text(value)?)
}

pub fn replace_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = |file: &File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered).and_then(|()| buffered.flush())
    };
    let old = fs::metadata(path).ok();
    // A pipe or a device must be written to, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(write(&File::create(path)?)?);
    }
    let (draft, path) = draft_for(path)?;
    old.map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    // Windows does not rename over a read-only file.
    #[cfg(windows)]
    if let Ok(mut permissions) = fs::metadata(&path).map(|old| old.permissions()) {
        #[expect(clippy::permissions_set_readonly_false, reason = "its danger is on Unix only")]
        permissions.set_readonly(false);
        fs::set_permissions(&path, permissions)?;
    }
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// A file that vanishes unless it is kept, and the name that it is to get. A link stays a link.
pub fn draft_for(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    let path = destination(path)?;
    // Made as any other file is, since a temporary file's permissions would be its owner's alone.
    let folder = path.parent().context("it is a folder")?;
    Ok((tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?, path))
}

/// The full name, without links, of the file that writing to `path` makes or replaces.
pub fn destination(path: &Path) -> Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).context("it is a folder")?;
        match fs::read_link(&path) {
            Ok(linked) => path = folder.join(linked),
            // Some network drives of Windows have no canonical name.
            Err(_) => {
                return Ok(folder.canonicalize().unwrap_or_else(|_| folder.into()).join(name));
            }
        }
    }
    bail!("its links lead in a circle")
}
