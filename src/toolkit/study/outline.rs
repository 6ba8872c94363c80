//! What there is to draw of a study: its tree, and the marks on its board.

use serde::Serialize;

use super::Study;
use crate::{
    formats::{properties, tree::NodeId},
    game::{Move, Point},
    toolkit::files::browse::children,
};

/// Of a larger game, only the current line and the first move of each variation on it are shown.
const MAX_UNFOLDED: u32 = 600;
const MAX_NODES: usize = 3000;
const SIGNS: [(&str, &str); 4] = [("MA", "×"), ("TR", "△"), ("SQ", "□"), ("CR", "○")];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OutlineNode {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    /// Its last move, and how many the game has had with it.
    pub played: Option<Move>,
    pub number: usize,
    pub has_comment: bool,
    pub is_on_line: bool,
    /// What follows from it is left out.
    pub is_folded: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Mark {
    pub point: Point,
    pub text: String,
}

impl Study {
    /// The current game, each node before its children.
    pub fn outline(&self) -> Vec<OutlineNode> {
        let root = self.line[0];
        let is_small = self.tree.node(root).subtree_length <= MAX_UNFOLDED;
        let (mut outline, mut pending) = (Vec::new(), vec![(root, None, 0)]);
        while let Some((id, parent, before)) = pending.pop().filter(|_| outline.len() < MAX_NODES) {
            let (node, moves) = (self.tree.node(id), self.moves_at(id));
            let (number, is_on_line) = (before + moves.len(), self.line.binary_search(&id).is_ok());
            let is_open = is_small || is_on_line;
            if is_open {
                let first = pending.len();
                pending.extend(children(&self.tree, id).map(|child| (child, Some(id), number)));
                pending[first..].reverse();
            }
            outline.push(OutlineNode {
                id,
                parent,
                played: moves.last().copied(),
                number,
                has_comment: node.values("C").any(|it| !it.trim().is_empty()),
                is_on_line,
                is_folded: !is_open && node.subtree_length > 1,
            });
        }
        outline
    }

    /// The current node's labels and signs.
    pub fn marks(&self) -> Vec<Mark> {
        let size = self.record().variant.size;
        let marks = self.tree.node(self.current()).properties().filter_map(|(key, value)| {
            let (at, text) = match key {
                "LB" => value.split_once(':')?,
                _ => (value, SIGNS.iter().find(|sign| sign.0 == key)?.1),
            };
            let point = properties::point(at).ok().filter(|it| it.x < size && it.y < size)?;
            Some(Mark { point, text: text.into() })
        });
        marks.take(usize::from(size).pow(2)).collect()
    }
}
