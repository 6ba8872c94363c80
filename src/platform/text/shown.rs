//! Other people's text, made fit for a message.

const MAX_QUOTED: usize = 40;

/// Safe to show in a terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Short and safe enough for a message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED).collect();
    format!("\"{}{}\"", plain(&start), if start.len() < text.len() { "..." } else { "" })
}
