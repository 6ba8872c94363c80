//! Web pages that need no other file.

use super::{Review, review_json};

pub fn review_page(review: &Review) -> String {
    page(include_str!("page.html"), &review_json(review).to_string())
}

/// Fills in the shared style and board, and the page's JSON. Its script draws the page from that,
/// and must put a user's text only into text nodes.
pub fn page(template: &str, json: &str) -> String {
    template
        .replace("{{style}}", include_str!("page.css"))
        .replace("{{board-markup}}", include_str!("board.html").trim_end())
        .replace("{{board}}", include_str!("board.js"))
        // Without a `<`, nothing in the data can end its element.
        .replace("{{data}}", &json.replace('<', "\\u003c"))
}
