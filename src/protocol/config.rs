//! `pbrain-shisan.cfg` beside the executable: settings for managers that cannot send them.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
};

use anyhow::Context;

use super::{
    output,
    settings::{Setting, Settings},
    words::{quote, split_word},
};

const NAME: &str = "pbrain-shisan.cfg";
const MAX_BYTES: u64 = 1 << 16;

/// The settings before the manager's own. A bad value is an error at the first move request, as
/// one in `INFO` would be.
pub fn settings() -> Settings {
    let mut settings = Settings::default();
    let text = match read() {
        Ok(text) => text,
        Err(error) if error.kind() == ErrorKind::NotFound => return settings,
        Err(error) => {
            output::line(format_args!("MESSAGE {NAME} is ignored: {error}"));
            return settings;
        }
    };
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        if let Some(path) = book_named_in(line) {
            settings.book =
                std::env::current_exe().ok().map(|exe| exe.with_file_name("").join(path));
            continue;
        }
        let line =
            line.split(['#', ';']).next().unwrap_or_default().replace(['=', ':', '\u{1a}'], " ");
        let line = match split_word(line.trim()) {
            (word, rest) if word.eq_ignore_ascii_case("INFO") => rest,
            _ => line.trim(),
        };
        match Setting::parse(line, true) {
            Some((key, value)) => {
                settings.apply(key, value.with_context(|| format!("{NAME} line {number}")))
            }
            None if line.is_empty() => {}
            None => output::line(format_args!(
                "MESSAGE {NAME} line {number}: unknown key {}",
                quote(split_word(line).0)
            )),
        }
    }
    settings
}

/// A path takes the rest of its line, since it may hold any sign. Explorer copies it in quotes.
fn book_named_in(line: &str) -> Option<&str> {
    let is_separator = |sign: char| sign.is_whitespace() || "=:".contains(sign);
    let (key, path) = line.trim().split_once(is_separator)?;
    key.eq_ignore_ascii_case("book")
        .then(|| path.trim_start_matches(is_separator).trim_matches('"'))
}

/// Notepad saves UTF-8, or UTF-16 with a byte-order mark, which the decoder follows.
fn read() -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(std::env::current_exe()?.with_file_name(NAME))?
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ErrorKind::FileTooLarge.into());
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
