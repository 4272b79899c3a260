//! The README and the pages in docs/ agree with the program and with each other.

use std::fs;
use std::path::Path;

use crate::doc_examples::pages;
use crate::support::{Sandbox, assert_contains, file_names, project};

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn the_table_of_strategies_is_current() {
    let listed = Sandbox::new().run("list all --format markdown").stdout;
    // Any page would contain an empty output.
    assert_contains(&listed, &["### random (attack)", "### admiral (defence)"]);

    assert!(
        read(project("docs/strategies.md")).contains(&listed),
        "paste `seatrial list all --format markdown` into docs/strategies.md"
    );
}

/// The targets of the links and images in `markdown`, apart from web addresses.
fn local_links(markdown: &str) -> impl Iterator<Item = &str> {
    let targets = markdown.split("](").skip(1).filter_map(|rest| rest.split(')').next());
    targets.filter(|target| !target.contains("://"))
}

/// The anchors that GitHub gives the headings of `markdown`.
fn heading_anchors(markdown: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in markdown.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
        anchors.push(anchor);
    }
    anchors
}

#[test]
fn links_lead_to_existing_files_and_headings() {
    let mut broken = Vec::new();
    for (name, markdown) in pages() {
        let page = project(&name);
        for link in local_links(&markdown) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };

            let has_heading = || heading_anchors(&read(&target)).iter().any(|known| known == anchor);
            if !target.exists() || (!anchor.is_empty() && !has_heading()) {
                broken.push(format!("{link} in {}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links: {broken:#?}");
}

/// The parts of src, in the order of the first table in the architecture page.
fn parts_in_order(architecture: &str) -> Vec<&str> {
    let table = architecture.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let first_cells = table.filter_map(|line| line.split('|').nth(1));
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

/// The code of the file or folder at `path`, without its tests.
fn code_in(path: &Path) -> String {
    if path.is_dir() {
        let names = file_names(path).into_iter().filter(|name| !name.ends_with("tests.rs"));
        return names.map(|name| code_in(&path.join(name))).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return String::new();
    }
    read(path).split("mod tests {").next().unwrap().to_owned()
}

#[test]
fn each_part_uses_only_those_above_it() {
    let architecture = read(project("docs/architecture.md"));
    let parts = parts_in_order(&architecture);
    for name in file_names(&project("src")) {
        let part = name.trim_end_matches(".rs");
        if ["lib", "main", "testing"].contains(&part) {
            continue;
        }

        let position = parts.iter().position(|&listed| listed == part).expect("every part is in the table");
        let code = code_in(&project("src").join(&name));
        for later in &parts[position + 1..] {
            assert!(!code.contains(&format!("crate::{later}::")), "{part} uses {later}");
        }
    }
}
