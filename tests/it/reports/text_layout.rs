//! Measures the text of an SVG chart as resvg lays it out, independently of the estimates that placed it.

use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Group, Node, Options, Rect, Resolvers, Tree};

/// Text must stay this many pixels from the edge of the picture.
const MIN_MARGIN: f32 = 4.0;

struct Text {
    content: String,
    /// The box around the outlines of its glyphs, in pixels.
    bounds: Rect,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    Clipped(String),
    Overlap(String, String),
}

fn parse(svg: &str) -> Tree {
    let fonts = FontdbResolver::new(|| {
        let mut fonts = Database::new();
        fonts.load_font_data(ttf_noto_sans::REGULAR.to_vec());
        fonts.load_font_data(ttf_noto_sans::BOLD.to_vec());
        fonts
    });
    Tree::from_str(svg, &Options::default(), &Resolvers { font: &fonts, ..Resolvers::default() }).unwrap()
}

fn collect_texts(group: &Group, texts: &mut Vec<Text>) {
    for node in group.children() {
        match node {
            Node::Group(group) => collect_texts(group, texts),
            Node::Text(text) => {
                let content = text.chunks().iter().map(|chunk| chunk.text()).collect();
                let bounds = text.flattened().bounding_box().unwrap().transform(text.abs_transform()).unwrap();
                texts.push(Text { content, bounds });
            }
            _ => {}
        }
    }
}

fn texts_of(tree: &Tree) -> Vec<Text> {
    let mut texts = Vec::new();
    collect_texts(tree.root(), &mut texts);
    // usvg silently drops text whose font it cannot find.
    assert!(!texts.is_empty(), "the chart has no text");
    texts
}

/// Every line of text in `svg`.
pub fn lines(svg: &str) -> Vec<String> {
    texts_of(&parse(svg)).into_iter().map(|text| text.content).collect()
}

/// The text of `svg` that overlaps other text, or is not inside the picture.
pub fn faults(svg: &str) -> Vec<Fault> {
    let tree = parse(svg);
    let size = tree.size();
    let inside =
        Rect::from_ltrb(MIN_MARGIN, MIN_MARGIN, size.width() - MIN_MARGIN, size.height() - MIN_MARGIN).unwrap();

    let texts = texts_of(&tree);
    let mut faults = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        if inside.join(&text.bounds) != Some(inside) {
            faults.push(Fault::Clipped(text.content.clone()));
        }
        for other in &texts[index + 1..] {
            if text.bounds.intersect(&other.bounds).is_some() {
                faults.push(Fault::Overlap(text.content.clone(), other.content.clone()));
            }
        }
    }
    faults
}
