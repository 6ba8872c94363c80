//! A review as one web page that needs no other file.

use super::{Review, review_json};

/// The page's script draws the review, and puts a user's text only into text nodes.
pub fn review_page(review: &Review) -> String {
    // Without a `<`, nothing in the data can end its element.
    include_str!("page.html")
        .replace("{{review}}", &review_json(review).to_string().replace('<', "\\u003c"))
}
