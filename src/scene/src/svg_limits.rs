//! Refuses an SVG that would take long to read or to draw.

use std::collections::HashMap;

use gloaming_engine::{Error, File, Origin, Result};
use resvg::usvg::{
    self,
    roxmltree::{Document, Node, NodeId},
};

/// In plain shapes, of which the core's busiest image has under 200.
const MAX_EFFORT: usize = 5000;
/// What a group with an opacity, clip or mask costs.
const LAYER_EFFORT: usize = 10;
/// With every reference spelt out.
const MAX_ELEMENTS: usize = 100_000;
const MAX_DEPTH: usize = 250;
/// The time that these take grows with numbers in the file.
const UNBOUNDED: [&str; 3] = ["filter", "marker", "pattern"];

fn too_intricate(file: &File) -> Error {
    let cause = format!("the image is too intricate: it may come to {MAX_EFFORT} shapes; use fewer, and fewer effects");
    Error::new(cause).at(file.origin())
}

fn undrawable(what: &str) -> Error {
    Error::new(format!("an SVG's <{what}> cannot be drawn; turn it into paths, or remove it"))
}

/// An id as far as a reference to it is sure to go.
fn stem(id: &str) -> &str {
    id.split(|c: char| c.is_whitespace() || ")'\"#".contains(c)).next().unwrap_or_default()
}

struct References<'a, 'x> {
    file: &'a File,
    by_id: HashMap<&'a str, Vec<Node<'a, 'x>>>,
    sizes: HashMap<NodeId, usize>,
}

impl<'a, 'x> References<'a, 'x> {
    fn targets(&self, text: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
        text.split('#').skip(1).filter_map(|id| self.by_id.get(stem(id))).flatten().copied()
    }

    fn refuse(&self, node: Node, error: Error) -> Error {
        error.at(Origin::new(&self.file.shown, node.document().text_pos_at(node.range().start).row as usize))
    }

    /// How many elements it comes to. One that contains itself runs out of depth.
    fn size(&mut self, node: Node<'a, 'x>, depth: usize) -> Result<usize> {
        if let Some(&size) = self.sizes.get(&node.id()) {
            return Ok(size);
        }
        let is_styled = node.has_tag_name("style");
        let values = node.attributes().filter(|each| each.name() == "href" || each.value().contains("url("));
        let rules = node.children().filter(|_| is_styled).filter_map(|text| text.text()?.split_once("url("));
        let rules = rules.flat_map(|(_, rest)| rest.split("url(")).filter_map(|rest| rest.split(')').next());
        let texts = values.map(|each| each.value()).chain(rules);
        let targets = Vec::from_iter(texts.flat_map(|text| self.targets(text)).take(MAX_ELEMENTS + 1));
        for &target in &targets {
            // A style sheet applies to any number of elements, so what it brings in cannot be counted.
            let name = target.tag_name().name();
            if UNBOUNDED.contains(&name) || is_styled && !name.ends_with("Gradient") {
                return Err(self.refuse(target, undrawable(name)));
            }
        }
        if node.has_tag_name("text") && node.descendants().any(|inner| inner.is_text()) {
            return Err(self.refuse(node, undrawable("text")));
        }
        let mut size = 1 + node.attribute("d").or(node.attribute("points")).map_or(0, str::len) / 100;
        for inner in node.children().filter(Node::is_element).chain(targets) {
            size += if depth < MAX_DEPTH { self.size(inner, depth + 1)? } else { MAX_ELEMENTS };
            if size > MAX_ELEMENTS {
                return Err(too_intricate(self.file));
            }
        }
        self.sizes.insert(node.id(), size);
        Ok(size)
    }
}

/// For before `usvg` spells the references out.
pub(crate) fn check_source(xml: &Document, file: &File) -> Result<()> {
    let mut references = References { file, by_id: HashMap::new(), sizes: HashMap::new() };
    for (id, node) in xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
        references.by_id.entry(stem(id)).or_default().push(node);
    }
    references.size(xml.root_element(), 0).map(drop)
}

pub(crate) fn check_tree(tree: &usvg::Tree, file: &File) -> Result<()> {
    if !tree.filters().is_empty() {
        return Err(undrawable("filter").at(file.locate_text("filter")));
    }
    spend(tree.root(), &mut { MAX_EFFORT }).ok_or_else(|| too_intricate(file))
}

fn dashes(path: &usvg::Path) -> usize {
    let Some(pattern) = path.stroke().and_then(|stroke| stroke.dasharray()) else { return 0 };
    let points = path.data().points();
    // No curve is longer than the line through its points, and closing a figure at most doubles that.
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    (length * pattern.len() as f32 / pattern.iter().sum::<f32>()) as usize
}

/// `None` once there is not enough `left`.
fn spend(group: &usvg::Group, left: &mut usize) -> Option<()> {
    for node in group.children() {
        let effort = match node {
            usvg::Node::Group(inner) if inner.should_isolate() => LAYER_EFFORT,
            usvg::Node::Path(path) => 1 + path.data().len() / 100 + dashes(path) / 100,
            _ => 0,
        };
        *left = left.checked_sub(effort)?;
        let mut spent = if let usvg::Node::Group(inner) = node { spend(inner, left) } else { Some(()) };
        node.subroots(|root| {
            spent = spent.and_then(|()| left.checked_sub(LAYER_EFFORT)).and_then(|rest| {
                *left = rest;
                spend(root, left)
            })
        });
        spent?;
    }
    Some(())
}
