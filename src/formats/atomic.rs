//! Writing a file so that a crash leaves the old contents or the new.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::Result;

pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    // A link, a pipe or a device must be written to, not replaced.
    if fs::symlink_metadata(path).is_ok_and(|file| !file.is_file()) {
        return Ok(fs::write(path, contents)?);
    }
    // Made as any other file is, since a temporary file's permissions would be its owner's alone.
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(contents.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
