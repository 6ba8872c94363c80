//! A brain's command line. No shell is involved.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

pub struct CommandLine {
    program: PathBuf,
    arguments: Vec<String>,
}

impl CommandLine {
    /// A file's path needs no quotes. Anything else is split into words as a shell would.
    pub fn parse(text: &str) -> Result<Self> {
        let words = if Path::new(text).is_file() {
            vec![text.to_owned()]
        } else if cfg!(windows) {
            // There a backslash separates folders, and escapes nothing.
            shell_words::split(&text.replace('\\', r"\\"))?
        } else {
            shell_words::split(text)?
        };
        let (program, arguments) = words.split_first().context("the command is empty")?;
        // A bare name would be looked for on the PATH only.
        let program = if Path::new(program).is_file() {
            Path::new(".").join(program)
        } else {
            program.into()
        };
        Ok(Self { program, arguments: arguments.to_vec() })
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    pub fn name(&self) -> String {
        let stem = self.brain_file().file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.strip_prefix("pbrain-").filter(|rest| !rest.is_empty()).unwrap_or(&stem);
        name.replace(char::is_control, "?")
    }

    /// Changes when the brain is rebuilt. It is 0 if the file cannot be read.
    pub fn checksum(&self) -> u32 {
        let file = self.brain_file();
        let on_path = || fs::read(which::which(file).ok()?).ok();
        fs::read(file).ok().or_else(on_path).map_or(0, |bytes| crc32fast::hash(&bytes))
    }

    /// The brain itself, also where something like `wine` or `java -jar` runs it.
    fn brain_file(&self) -> &Path {
        let is_program = |path: &&Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let endings = [".exe", ".jar", ".js", ".py", ".sh"];
            (name.starts_with("pbrain") && !name.contains('.'))
                || endings.iter().any(|ending| name.ends_with(ending))
        };
        // On Windows a runner's own name ends in ".exe" too, so the arguments come first.
        self.arguments.iter().map(Path::new).find(is_program).unwrap_or(&self.program)
    }
}
