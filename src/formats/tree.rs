//! The game tree that every format is read into, proofs too.
//!
//! Moves are typed. All else is a property under its SGF key, whatever format it came from, so a
//! reader need not understand what it passes on. Nothing here recurses, whatever the file holds.

use crate::game::Move;

/// A key and one of its values.
pub type Property = (String, String);

/// A node's place in its [`GameTree`]. A parent's is lower than its children's.
pub type NodeId = u32;

#[derive(Debug, Default)]
pub struct TreeNode {
    /// A move that is damaged, or whose meaning depends on the board, stays a property instead.
    /// So it is a fault only in a line that is read; [`super::properties::move_of`] judges it.
    pub played: Option<Move>,
    /// The time that the move took.
    pub ms: u64,
    pub properties: Vec<Property>,
    /// Where the file has it, for messages.
    pub line: u32,
}

impl TreeNode {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }
}

/// The first node is nobody's child or sibling, so 0 also stands for "none" in the last two.
#[derive(Clone, Copy, Debug)]
struct Links {
    /// A root is its own parent.
    parent: NodeId,
    last_child: NodeId,
    elder_sibling: NodeId,
}

/// All the games of a file, with their variations. A bare move allocates nothing, since libraries
/// have millions.
#[derive(Debug, Default)]
pub struct GameTree {
    nodes: Vec<(TreeNode, Links)>,
    roots: Vec<NodeId>,
}

impl GameTree {
    /// One game without variations.
    pub fn of_line(nodes: impl IntoIterator<Item = TreeNode>) -> Self {
        let mut tree = Self::default();
        nodes.into_iter().fold(None, |parent, node| Some(tree.add(parent, node)));
        tree
    }

    /// Adds `node` as the last child of `parent`, or as a new game.
    pub fn add(&mut self, parent: Option<NodeId>, node: TreeNode) -> NodeId {
        let id = NodeId::try_from(self.nodes.len()).expect("the readers' limits are far lower");
        let mut links = Links { parent: parent.unwrap_or(id), last_child: 0, elder_sibling: 0 };
        match parent {
            Some(parent) => {
                let last_child = &mut self.nodes[parent as usize].1.last_child;
                links.elder_sibling = std::mem::replace(last_child, id);
            }
            None => self.roots.push(id),
        }
        self.nodes.push((node, links));
        id
    }

    pub fn roots(&self) -> &[NodeId] {
        &self.roots
    }

    /// Every node of every game, in the order in which they were added.
    pub fn ids(&self) -> std::ops::Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    pub fn node(&self, id: NodeId) -> &TreeNode {
        &self.nodes[id as usize].0
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut TreeNode {
        &mut self.nodes[id as usize].0
    }

    /// The main line's comes first.
    pub fn children(&self, id: NodeId) -> Vec<NodeId> {
        let some = |id: NodeId| (id > 0).then_some(id);
        let elder = |&child: &NodeId| some(self.links(child).elder_sibling);
        let mut children =
            Vec::from_iter(std::iter::successors(some(self.links(id).last_child), elder));
        children.reverse();
        children
    }

    /// The last node of each variation from `id` on, the main line's first.
    pub fn leaves(&self, id: NodeId) -> Vec<NodeId> {
        let (mut leaves, mut todo) = (Vec::new(), vec![id]);
        while let Some(id) = todo.pop() {
            match self.links(id).last_child {
                0 => leaves.push(id),
                _ => todo.extend(self.children(id).into_iter().rev()),
            }
        }
        leaves
    }

    /// The nodes from the root to `id`.
    pub fn path_to(&self, id: NodeId) -> Vec<NodeId> {
        let parent = |&id: &NodeId| Some(self.links(id).parent).filter(|&parent| parent != id);
        let mut path = Vec::from_iter(std::iter::successors(Some(id), parent));
        path.reverse();
        path
    }

    fn links(&self, id: NodeId) -> Links {
        self.nodes[id as usize].1
    }
}
