//! Joining the comments on one position, in time that is proportional to their length.

use std::collections::HashMap;

use ahash::RandomState;

pub struct JoinedComment {
    text: String,
    /// Where the lines start, by their hash. It covers `text` up to `indexed`.
    starts: HashMap<u64, Vec<usize>>,
    indexed: usize,
}

impl JoinedComment {
    pub fn new(text: String) -> Self {
        Self { text, starts: HashMap::new(), indexed: 0 }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Both comments are kept, unless one has the other's lines already. Returns whether two
    /// different comments now stand together.
    pub fn add(&mut self, more: &str) -> bool {
        if self.holds(more) {
            return false;
        }
        let is_extended = more.len() > self.text.len() && Self::new(more.into()).holds(&self.text);
        if is_extended || self.text.trim().is_empty() {
            *self = Self::new(more.into());
            return false;
        }
        self.text.extend(["\n", more]);
        true
    }

    /// Only the places of the rarest line of `part` are tried.
    fn holds(&mut self, part: &str) -> bool {
        if part.trim().is_empty() || part == self.text {
            return true;
        } else if part.len() >= self.text.len() {
            return false;
        }
        for (at, hash) in self.text.get(self.indexed..).into_iter().flat_map(lines) {
            self.starts.entry(hash).or_default().push(self.indexed + at);
        }
        self.indexed = self.text.len() + 1;
        let places = |hash| self.starts.get(&hash).map_or(&[][..], Vec::as_slice);
        let rarest = lines(part).map(|(at, hash)| (at, places(hash))).min_by_key(|it| it.1.len());
        let (offset, places) = rarest.expect("every text has a line");
        places.iter().filter_map(|place| place.checked_sub(offset)).any(|start| {
            let Some((before, rest)) = self.text.split_at_checked(start) else { return false };
            let after = rest.strip_prefix(part);
            (before.is_empty() || before.ends_with('\n'))
                && after.is_some_and(|it| it.is_empty() || it.starts_with('\n'))
        })
    }
}

/// Each line's start and hash.
fn lines(text: &str) -> impl Iterator<Item = (usize, u64)> {
    let hasher = RandomState::with_seeds(1, 2, 3, 4);
    text.split('\n').scan(0, move |next, line| {
        Some((std::mem::replace(next, *next + line.len() + 1), hasher.hash_one(line)))
    })
}
