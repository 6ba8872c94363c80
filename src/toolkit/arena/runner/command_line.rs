//! How a brain is started. No shell is involved.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::package::Package;
use crate::game::Variant;

const WINE: &str = "wine";

pub struct CommandLine {
    /// The program and its arguments.
    words: Vec<OsString>,
    /// The brain's working folder, if it is not ours.
    dir: Option<PathBuf>,
    /// The brain itself, also where something like `wine` or `java -jar` runs it; or its zip.
    file: PathBuf,
    package: Option<Package>,
}

impl CommandLine {
    /// A file's path needs no quotes. Anything else is split into words as a shell would. The
    /// program and the brain's file are looked for in `dir`, and then in the current folder.
    pub fn parse(text: &str, dir: Option<&Path>, variant: Variant) -> Result<Self> {
        if let Some(dir) = dir {
            ensure!(dir.is_dir(), "there is no folder {}", dir.display());
        }
        let locate = |word: &OsString| {
            let mut places = dir.map(|dir| dir.join(word)).into_iter().chain([word.into()]);
            path::absolute(places.find(|path| path.is_file())?).ok()
        };
        let mut words = match locate(&text.into()) {
            Some(_) => vec![text.into()],
            None => split(text)?,
        };
        ensure!(!words.is_empty(), "the command is empty");
        // On Windows a runner's own name ends in ".exe" too, so the arguments come first.
        let brain = (1..words.len()).find(|&at| is_program(words[at].as_ref())).unwrap_or(0);
        let file = locate(&words[brain]).unwrap_or_else(|| words[brain].clone().into());
        // A bare name would be looked for on the PATH only, and a relative one in `dir` only.
        if let Some(program) = locate(&words[0]) {
            words[0] = program.into();
        }
        if dir.is_some() {
            words[brain] = file.clone().into();
        }

        let mut command = Self { words, dir: dir.map(Path::to_owned), file, package: None };
        if command.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            command.unpack(variant)?;
        }
        Ok(command)
    }

    /// Puts the zip's program in the zip's place.
    fn unpack(&mut self, variant: Variant) -> Result<()> {
        let package = Package::unpack(&self.file, variant)?;
        self.words[0] = package.program.clone().into();
        self.dir.get_or_insert_with(|| package.folder.path().to_owned());
        self.package = Some(package);
        if cfg!(unix) {
            self.words.insert(0, WINE.into());
            // Wine's very first start sets it up, which takes longer than a brain may.
            let mut first = Command::new(WINE);
            first.args(["cmd", "/c", "exit"]);
            first.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            first.status().context("its program is for Windows, and wine cannot be run")?;
        }
        Ok(())
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        if let Some(dir) = &self.dir {
            command.current_dir(dir);
        }
        // Wine's notes to its own developers would crowd out the brain's last words. A missing
        // library is still named.
        if self.words[0] == WINE && env::var_os("WINEDEBUG").is_none() {
            command.env("WINEDEBUG", "-all,err+module");
        }
        command
    }

    pub fn name(&self) -> String {
        let file = self.package.as_ref().map_or(&self.file, |package| &package.program);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.strip_prefix("pbrain-").filter(|rest| !rest.is_empty()).unwrap_or(&stem);
        name.replace(char::is_control, "?")
    }

    /// Changes when the brain is rebuilt. It is 0 if the file cannot be read.
    pub fn checksum(&self) -> u32 {
        let on_path = || fs::read(which::which(&self.file).ok()?).ok();
        fs::read(&self.file).ok().or_else(on_path).map_or(0, |bytes| crc32fast::hash(&bytes))
    }
}

fn split(text: &str) -> Result<Vec<OsString>> {
    // On Windows a backslash separates folders, and escapes nothing.
    let text = if cfg!(windows) { &text.replace('\\', r"\\") } else { text };
    Ok(shell_words::split(text)?.into_iter().map(OsString::from).collect())
}

fn is_program(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let endings = [".exe", ".jar", ".js", ".py", ".sh"];
    (name.starts_with("pbrain") && !name.contains('.'))
        || endings.iter().any(|ending| name.ends_with(ending))
}
