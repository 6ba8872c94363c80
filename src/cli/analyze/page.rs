//! A review as one web page that needs no other file.

use serde_json::Value;

/// The page's script draws the review, and puts a user's text only into text nodes.
pub fn page(review: &Value) -> String {
    // Without a `<`, nothing in the data can end its element.
    include_str!("page.html").replace("{{review}}", &review.to_string().replace('<', "\\u003c"))
}
