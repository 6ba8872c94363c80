//! A review as one web page that needs no other file.

use super::{Review, review_json};
use crate::formats::Kind;

/// Every release's page has these two lines, one after the other.
pub const REVIEW_PAGE: Kind = Kind {
    name: "a review page",
    is_ours: |text| text.contains("script-src 'unsafe-inline'\">\n<title>Game review</title>"),
};

/// The page's script draws the review, and puts a user's text only into text nodes.
pub fn review_page(review: &Review) -> String {
    // Without a `<`, nothing in the data can end its element.
    include_str!("page.html")
        .replace("{{review}}", &review_json(review).to_string().replace('<', "\\u003c"))
}
