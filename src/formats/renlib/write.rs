//! From a tree to a library, which holds less.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::{
    HAS_LABEL, HEADER_BYTES, MAGIC, NO_MOVE_KEY, NO_POINT, SIZE, START_KEY, TITLE_END, flag,
};
use crate::{
    formats::{
        Encoding,
        properties::{self, QUEST_OPENING, QUEST_STAY},
        tree::{GameTree, NodeId, TreeNode, at_line},
    },
    game::{Colour, Point},
    platform::text::quoted,
};

const VERSION: [u8; 2] = [3, 4];
/// The keys that are read with the moves, or that only describe the file.
const SILENT: [&str; 9] = ["B", "W", QUEST_OPENING, QUEST_STAY, "FF", "GM", "CA", "AP", "SZ"];
const MAX_KEYS_NAMED: usize = 20;

#[derive(Default)]
struct Library {
    /// A point and flags for each record.
    records: Vec<[u8; 2]>,
    /// The comments and the labels, by record.
    comments: BTreeMap<usize, String>,
    labels: BTreeMap<usize, String>,
    /// From the root to the last record.
    path: Vec<PendingNode>,
    label_count: usize,
    lost_keys: BTreeSet<String>,
    has_added_passes: bool,
}

struct PendingNode {
    record: usize,
    /// The first node of the tree that does not follow from it.
    end: NodeId,
    to_move: Colour,
    last_child: Option<usize>,
    /// Those that wait for a child on their point, by point and by their place in the file.
    labels: BTreeMap<(u8, usize), String>,
}

/// The file, and what the user should know of it. `size` overrides that of each game.
pub fn write(
    tree: &GameTree,
    size: Option<u8>,
    encoding: Option<Encoding>,
) -> Result<(Vec<u8>, Vec<String>)> {
    let mut library = Library::default();
    library.push(NO_POINT, NodeId::MAX, Colour::Black);
    for (id, node) in tree.ids().zip(tree.nodes()) {
        library.close(id);
        at_line(library.add(node, size, id + node.subtree_length), node.line)?;
    }
    library.close(NodeId::MAX);

    let loses_rule = library.lost_keys.remove("RU");
    let keys = Vec::from_iter(library.lost_keys.iter().map(String::as_str)).join(", ");
    let is_ascii = library.comments.values().chain(library.labels.values()).all(|it| it.is_ascii());
    let notes = [
        (loses_rule, "A library cannot hold the rule; that is left out."),
        (!keys.is_empty(), &*format!("A library cannot hold all of {keys}; that is left out.")),
        (library.has_added_passes, "A library's colours alternate, so passes are added."),
        (tree.among[0] > 1, "A library is one tree, so each game becomes a branch of its root."),
        (
            !is_ascii && encoding.is_none(),
            "Its text is UTF-8. RenLib expects the code page of Windows; --lib-encoding sets one.",
        ),
    ]
    .map(|(applies, note)| applies.then(|| note.to_owned()));
    let bytes = library.bytes(encoding.unwrap_or(Encoding::UTF_8))?;
    Ok((bytes, notes.into_iter().flatten().collect()))
}

impl Library {
    /// A node without a move adds to the record before it.
    fn add(&mut self, node: TreeNode, size: Option<u8>, end: NodeId) -> Result<()> {
        let size =
            size.map(Ok).or(node.get("SZ").map(properties::read_size)).unwrap_or(Ok(SIZE))?;
        ensure!(size == SIZE, "a library's size is {SIZE}, not {size}");
        let is_set_up = !properties::stones(node)?.is_empty() || node.get("AE").is_some();
        ensure!(!is_set_up, "a library cannot hold stones that are set up");
        for played in properties::moves_of(node, SIZE)? {
            if played.colour != self.last().to_move {
                self.push(NO_POINT, end, played.colour);
                self.has_added_passes = true;
            }
            self.push(played.point.map_or(Ok(NO_POINT), code)?, end, !played.colour);
        }
        if let Some(text) = node.get(NO_MOVE_KEY) {
            let to_move = self.last().to_move;
            self.push(code_of(text).unwrap_or(NO_POINT), end, to_move);
            self.records.last_mut().expect("it was just pushed")[1] |= flag::NO_MOVE;
        }
        for (key, value) in node.properties() {
            let is_lost = !self.describe(key, value) && !value.trim().is_empty();
            if is_lost && self.lost_keys.len() < MAX_KEYS_NAMED {
                self.lost_keys.insert(key.to_owned());
            }
        }
        Ok(())
    }

    /// Says whether a library can hold it.
    fn describe(&mut self, key: &str, value: &str) -> bool {
        let record = self.last().record;
        let [point, flags] = &mut self.records[record];
        match key {
            "C" if value.is_empty() => {}
            "C" => {
                let comment = self.comments.entry(record).or_default();
                comment.extend([if comment.is_empty() { "" } else { "\n" }, value]);
            }
            "LB" => {
                let (at, text) = value.split_once(':').unwrap_or_default();
                let Some(at) = code_of(at) else { return false };
                let place = self.label_count;
                self.label_count += 1;
                self.last().labels.insert((at, place), text.to_owned());
            }
            "N" if *point == NO_POINT => return self.labels.insert(record, value.into()).is_none(),
            "MA" | "TR" | "SQ" | "CR" if code_of(value) == Some(*point) => *flags |= flag::MARKED,
            "HO" => *flags |= flag::MARKED,
            START_KEY => *flags |= flag::START,
            _ => return key == NO_MOVE_KEY || SILENT.contains(&key) || properties::is_private(key),
        }
        true
    }

    fn last(&mut self) -> &mut PendingNode {
        self.path.last_mut().expect("the root stays to the end")
    }

    fn push(&mut self, point: u8, end: NodeId, to_move: Colour) {
        let record = self.add_child(point, 0);
        self.path.push(PendingNode {
            record,
            end,
            to_move,
            last_child: None,
            labels: BTreeMap::new(),
        });
    }

    fn add_child(&mut self, point: u8, flags: u8) -> usize {
        let record = self.records.len();
        self.records.push([point, flags | flag::LEAF]);
        let Some(parent) = self.path.last_mut() else { return record };
        self.records[parent.record][1] &= !flag::LEAF;
        if let Some(sibling) = parent.last_child.replace(record) {
            self.records[sibling][1] |= flag::SIBLING_FOLLOWS;
        }
        let waiting =
            parent.labels.extract_if((point, 0)..=(point, usize::MAX), |_, _| true).next();
        self.labels.extend(waiting.map(|(_, text)| (record, text)));
        record
    }

    /// Ends the records from which `next` does not follow. A label that no move has taken becomes a
    /// record of its own.
    fn close(&mut self, next: NodeId) {
        while let Some(step) = self.path.last_mut().filter(|step| step.end <= next) {
            let mut bare = Vec::from_iter(std::mem::take(&mut step.labels));
            bare.sort_by_key(|&((_, place), _)| place);
            for ((point, _), text) in bare {
                let record = self.add_child(point, flag::NO_MOVE);
                self.labels.insert(record, text);
            }
            self.path.pop();
        }
    }

    fn bytes(&self, encoding: Encoding) -> Result<Vec<u8>> {
        let mut bytes = [MAGIC, &VERSION].concat();
        bytes.resize(HEADER_BYTES, 0xff);
        for (record, &[point, flags]) in self.records.iter().enumerate() {
            let comment = self.comments.get(&record).map(|it| it.replacen('\n', TITLE_END, 1));
            let label = self.labels.get(&record);
            let flags = flags | comment.as_ref().map_or(0, |_| flag::COMMENT);
            match label {
                Some(_) => bytes.extend([point, flags | flag::EXTENSION, 0, HAS_LABEL]),
                None => bytes.extend([point, flags]),
            }
            for text in comment.iter().chain(label) {
                let encoded = encoding.encode(&text.replace('\n', "\r\n"));
                bytes.extend(encoded.with_context(|| format!("cannot encode {}", quoted(text)))?);
                bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
            }
        }
        Ok(bytes)
    }
}

fn code(point: Point) -> Result<u8> {
    ensure!(point.x < SIZE && point.y < SIZE, "a move is off a library's board of size {SIZE}");
    Ok(16 * point.y + point.x + 1)
}

fn code_of(letters: &str) -> Option<u8> {
    properties::point(letters).and_then(code).ok()
}
