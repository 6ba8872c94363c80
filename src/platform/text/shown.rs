//! Other people's text, made fit for a message.

const MAX_QUOTED: usize = 40;

/// Safe to show in a terminal.
pub fn sanitise(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The first `most` characters, made safe, with dots if there are more.
pub fn shortened(text: &str, most: usize) -> String {
    let start: String = text.chars().take(most).collect();
    sanitise(&start) + if start.len() < text.len() { "..." } else { "" }
}

/// Short and safe enough for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, MAX_QUOTED))
}
