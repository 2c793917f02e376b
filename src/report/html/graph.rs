//! The graph of a function's instructions, as SVG. Values flow downwards.

use std::io::{self, Write};

use html_escape::encode_quoted_attribute as escape;

use crate::report::{Input, Line, Listing};

/// A larger graph cannot be read.
const MOST_NODES: usize = 300;
const CAPTION_LENGTH: usize = 22;
const WIDTH: usize = 172;
const HEIGHT: usize = 38;
const COLUMN: usize = WIDTH + 16;
const ROW: usize = HEIGHT + 24;

struct Node<'a> {
    text: &'a str,
    value: &'a str,
    class: &'static str,
    /// The nodes that lead here, each with whether the edge is a branch.
    from: Vec<(usize, bool)>,
    row: usize,
    column: usize,
}

pub(super) fn class(line: &Line) -> &'static str {
    match line {
        Line { failing: true, .. } => "failing",
        Line { executed: true, .. } => "ran",
        _ => "skipped",
    }
}

pub(super) fn write(out: &mut dyn Write, listing: &Listing, inputs: &[Input]) -> io::Result<()> {
    if listing.lines.is_empty() || listing.lines.len() + inputs.len() > MOST_NODES {
        return Ok(());
    }
    let mut nodes = nodes(listing, inputs);
    let shown = lay_out(&mut nodes, listing);
    let extent = |size: fn(&Node) -> usize| shown.iter().map(|&index| size(&nodes[index]) + 1).max().unwrap_or(0);
    let (width, height) = (extent(|node| node.column) * COLUMN, extent(|node| node.row) * ROW);
    writeln!(out, r#"<figure><svg role="img" aria-label="Instruction graph" width="{width}" height="{height}">"#)?;
    for node in shown.iter().map(|&index| &nodes[index]) {
        node.from.iter().try_for_each(|&(from, is_branch)| edge(out, &nodes[from], node, is_branch))?;
    }
    shown.iter().try_for_each(|&index| draw(out, &nodes[index]))?;
    writeln!(out, "</svg></figure>")
}

/// The inputs, then the lines.
fn nodes<'a>(listing: &'a Listing, inputs: &'a [Input]) -> Vec<Node<'a>> {
    let node = |text, value, class| Node { text, value, class, from: Vec::new(), row: 0, column: 0 };
    let mut nodes: Vec<_> =
        inputs.iter().map(|input| node(input.name.as_str(), input.value.as_str(), "input")).collect();
    let last_value = |line: &'a Line| line.values.last().map_or("", String::as_str);
    nodes.extend(listing.lines.iter().map(|line| node(&line.text, last_value(line), class(line))));
    let in_range = |line: &&usize| **line < listing.lines.len();
    for (position, line) in listing.lines.iter().enumerate() {
        let operands = line.operands.iter().filter(in_range).map(|operand| operand + inputs.len());
        let used = line.inputs.iter().copied().filter(|&input| input < inputs.len()).chain(operands);
        nodes[inputs.len() + position].from.extend(used.map(|from| (from, false)));
        for successor in line.successors.iter().filter(in_range) {
            nodes[inputs.len() + successor].from.push((inputs.len() + position, true));
        }
    }
    nodes
}

/// Puts each node below its earlier operands and each block below the one before. Gives the nodes to draw.
fn lay_out(nodes: &mut [Node], listing: &Listing) -> Vec<usize> {
    let inputs = nodes.len() - listing.lines.len();
    let is_used = |input| nodes.iter().any(|node| node.from.contains(&(input, false)));
    let is_drawn =
        |&index: &usize| if index < inputs { is_used(index) } else { index > inputs || !listing.lines[0].label };
    let shown: Vec<_> = (0..nodes.len()).filter(is_drawn).collect();
    let (mut row_lengths, mut top) = (Vec::new(), 0);
    for &index in &shown {
        let line = index.checked_sub(inputs).map(|position| &listing.lines[position]);
        let earlier = nodes[index].from.iter().filter(|(from, _)| *from < index);
        let mut row = earlier.map(|&(from, _)| nodes[from].row + 1).max().unwrap_or(0).max(top);
        if line.is_some_and(|line| line.label) {
            (row, top) = (row_lengths.len(), row_lengths.len() + 1);
        }
        row_lengths.resize(row_lengths.len().max(row + 1), 0);
        (nodes[index].row, nodes[index].column) = (row, row_lengths[row]);
        row_lengths[row] += 1;
    }
    shown
}

fn edge(out: &mut dyn Write, from: &Node, to: &Node, is_branch: bool) -> io::Result<()> {
    let (x1, y1) = (from.column * COLUMN + WIDTH / 2, from.row * ROW + HEIGHT);
    let (x2, y2) = (to.column * COLUMN + WIDTH / 2, to.row * ROW);
    let class = match (from.class, to.class) {
        ("failing", "failing") => "failing",
        ("skipped", _) | (_, "skipped") => "skipped",
        _ => "ran",
    };
    // An edge that passes a row swings out to the gap between two columns.
    let route = if to.row == from.row + 1 {
        format!("C{x1},{y2} {x2},{y1} {x2},{y2}")
    } else {
        let (gap, below, above) = (x1 + COLUMN / 2 - from.row % 3 * 2, y1 + 12, y2.saturating_sub(12));
        format!("Q{x1},{below} {gap},{below} V{above} Q{x2},{above} {x2},{y2}")
    };
    writeln!(out, r#"<path class="{class}{}" d="M{x1},{y1} {route}"/>"#, if is_branch { " branch" } else { "" })
}

fn draw(out: &mut dyn Write, node: &Node) -> io::Result<()> {
    let caption = |text: &str| {
        let cut = if text.chars().count() > CAPTION_LENGTH { "…" } else { "" };
        escape(&text.chars().take(CAPTION_LENGTH - cut.chars().count()).collect::<String>()).into_owned() + cut
    };
    let (x, y) = (node.column * COLUMN + 1, node.row * ROW + 1);
    writeln!(out, r#"<g class="{}" transform="translate({x} {y})"><title>{}</title>"#, node.class, escape(node.text))?;
    writeln!(
        out,
        r#"<rect width="{WIDTH}" height="{HEIGHT}" rx="5"/><text x="6" y="15">{}</text>"#,
        caption(node.text)
    )?;
    writeln!(out, r#"<text class="value" x="6" y="31">{}</text></g>"#, caption(node.value))
}
