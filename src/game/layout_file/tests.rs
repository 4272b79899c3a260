//! Layout files in the forms that people write.

use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

use super::*;
use crate::game::Cell;
use crate::testing::{random_layout, rules};

fn small_rules() -> Rules {
    rules("4x3", "3,2", "allowed", "cells")
}

fn read_text(text: &str) -> Result<Vec<Berth>> {
    read(&Source::new("layouts", text), &small_rules(), &mut Vec::new())
}

/// The layout as a grid, with `separator` between its cells.
fn draw(layout: &Layout, separator: &str) -> String {
    let mut marks = [["."; 4]; 3];
    for (berth, mark) in layout.berths.iter().zip(["x", "y"]) {
        for cell in berth.cells() {
            marks[usize::from(cell.row())][usize::from(cell.column())] = mark;
        }
    }
    marks.map(|row| row.join(separator)).join("\n")
}

#[test]
fn lines_and_drawings_read_the_same() {
    for text in [
        "A1h3 D2v2\nd1v3, a3h2\n",
        "A1h3\u{a0}D2v2\rD1v3 A3h2\r",
        "My layouts\n\nA1h3;D2v2\n;\nD1v3;A3h2 # second\n",
        "aaa.\n...b\n...b\n\n...1\n...1\n22.1\n",
        "aaa.\r\n...b\r\n...b\r\n\r\n...1\r\n...1\r\n22.1\r\n",
        "First try\n A B C D\n1 a a a .\n2 . . . b\n3 . . . b\n\nD1v3 A3h2",
        "a,a,a,\n,,,b\n,,,b\n,,,\n,,,x\n,,,x\ny,y,,x\n",
        "1 1 1 0\n0 0 0 2\n0 0 0 2\n\n0 0 0 1\n0 0 0 1\n2 2 0 1\n",
    ] {
        let berths = read_text(text).unwrap();
        assert_eq!(Layout { berths }.to_string(), "A1h3 D2v2 D1v3 A3h2", "{text}");
    }
}

/// Reads `text` for a 5x5 board with ships of 3, 2 and 2, and returns the layout with any warnings.
fn read_5x5(text: &str) -> Result<(String, Vec<String>)> {
    let mut warnings = Vec::new();
    let berths = read(&Source::new("layouts", text), &rules("5x5", "3,2,2", "allowed", "cells"), &mut warnings)?;
    Ok((Layout { berths }.to_string(), warnings))
}

#[test]
fn any_marks_and_lists_of_ships_read_the_same() {
    for text in [
        "aaa~~\n~~~~b\n~~~~b\n~~~~~\n~cc~~\n",
        "a,a,a,W,W\nW,W,W,W,b\nW,W,W,W,b\nW,W,W,W,W\nW,c,c,W,W\n",
        "1 1 1 0 0\n0 0 0 0 1\n0 0 0 0 1\n0 0 0 0 0\n0 1 1 0 0\n",
        "3 3 3 0 0\n0 0 0 0 2\n0 0 0 0 2\n0 0 0 0 0\n0 2 2 0 0\n",
        "###..\n....#\n....#\n.....\n.##..\n",
        "# my best layout\n###oo # top row\noooo#\noooo#\nooooo\no##oo\n",
        "SSS--\n----S\n----S\n-----\n-SS--\n",
        "<=>..\n....^\n....v\n.....\n.<>..\n",
        "---..\n....|\n....|\n.....\n.--..\n",
        " |A B C D E\n1|a a a . .\n2|. . . . b\n3|. . . . b\n4|. . . . .\n5|. c c . .\n",
        "[['S','S','S','~','~'],['~','~','~','~','S'],['~','~','~','~','S'],['~','~','~','~','~'],['~','S','S','~','~']]",
        "A1 H 3\nE2 V 2\nB5 H 2\n",
        "A1h3\nE2v2\nB5h2\n",
        "A1 C1\nE3 E2\nB5-C5\n",
        "Cruiser: A1 B1 C1\nPatrol: E2 E3\nTug: B5 C5\n",
        "name,size,start,direction\nCruiser,3,A1,horizontal\nPatrol,2,E2,down\nTug,2,B5,H\n",
        "name,size,start,direction\nCruiser,3.0,A1,H\n\nPatrol,2.0,E2,V\n  \nTug,2.0,B5,H\n",
    ] {
        let (layout, warnings) = read_5x5(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let mut berths: Vec<&str> = layout.split(' ').collect();
        berths.sort_unstable();
        assert_eq!(berths, ["A1h3", "B5h2", "E2v2"], "{text}");
        assert_eq!(warnings, [""; 0], "{text}");
    }
}

#[test]
fn rows_with_letters_are_read_as_drawn_with_a_warning() {
    let text = "  1 2 3 4 5\nA x x x . .\nB . . . . y\nC . . . . y\nD . . . . .\nE . z z . .\n";
    let (layout, warnings) = read_5x5(text).unwrap();
    assert_eq!(layout, "A1h3 E2v2 B5h2");
    assert!(matches!(&warnings[..], [warning] if warning.contains("letters name columns")), "{warnings:?}");
}

#[test]
fn a_form_that_cannot_be_read_is_refused_with_its_true_cause() {
    for (text, cause) in [
        ("1 1 1 1 0\n0 0 0 0 2\n0 0 0 0 2\n0 0 0 0 0\n0 3 3 0 0\n", "ships of 4,2,2, but the fleet is 3,2,2"),
        ("####.\n.....\n....#\n....#\n.##..\n", "ships of 4,2,2, but the fleet is 3,2,2"),
        ("xxxxx\n.....\n.....\n.....\n.xx..\n", "more than one way"),
        ("***\n    *\n    *\n\n **\n", "water as spaces"),
        ("Cruiser,A1,H\nPatrol,E2,V\nTug,B5,H\n", "has no length"),
        ("A1 C2\nE2 E3\nB5 C5\n", "not one straight ship"),
        ("A1 C1 4\nE2 E3\nB5 C5\n", "another length"),
        ("A1 H 3\nE2 V 2\n", "ships of 3,2, but the fleet is 3,2,2"),
        ("A1h3 E2v2 B5h2\nA1h3\nE2v2\n", "ships of 3, but the fleet is 3,2,2"),
    ] {
        let error = read_5x5(text).unwrap_err();
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn errors_name_the_cause() {
    for (text, cause) in [
        ("A1h3 B1v2", "A1h3 and B1v2 overlap at B1"),
        ("C1h3 A2h2", "C1h3 leaves the 4x3 board at E1"),
        ("A1h3", "ships of 3, but the fleet is 3,2"),
        ("A1x3 D2v2\nA1h3 D2v2", "`A1x3` is not a berth"),
        ("aa.a\n...b\n...b", "not one straight"),
        ("# nothing", "holds no layout"),
        ("A1h3 D2v2\n\nand more", "not a layout"),
    ] {
        let error = read_text(text).unwrap_err();
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn layouts_read_back(seed: u64, separator in "[ ,;\t]?") {
        let layout = random_layout(&small_rules(), seed);
        prop_assert_eq!(&read_text(&layout.to_string()).unwrap(), &layout.berths);
        prop_assert_eq!(&read_text(&draw(&layout, &separator)).unwrap(), &layout.berths);
    }

    #[test]
    fn a_drawing_with_one_mark_is_read_rightly_or_refused(seed: u64, water in "[.~0W-]", ship in "[#1X*]") {
        let layout = random_layout(&small_rules(), seed);
        let text = draw(&layout, "").replace(['x', 'y'], &ship).replace('.', &water);
        match read_text(&text) {
            Ok(berths) => prop_assert_eq!(berths, layout.berths),
            Err(error) => prop_assert!(error.message().contains("more than one way"), "{text}: {error}"),
        }
    }

    /// About a quarter of these lines are legal layouts. The others overlap or leave the board.
    #[test]
    fn a_file_is_accepted_only_if_every_line_is_legal(text in "([A-C][12][hv]3 [A-D][1-3][hv]2\n){1,3}") {
        let berths: Vec<Berth> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let is_legal = |fleet: &[Berth]| {
            let mut cells: Vec<Cell> = fleet.iter().flat_map(|berth| berth.cells()).collect();
            cells.sort();
            cells.dedup();
            cells.len() == 5 && cells.iter().all(|cell| cell.column() < 4 && cell.row() < 3)
        };

        let expected = berths.chunks(2).all(is_legal).then_some(&berths);
        let read = read_text(&text).ok();
        prop_assert_eq!(read.as_ref(), expected);
    }

    #[test]
    fn noise_never_hides_the_next_layout(seed: u64, noise in "([A-D][0-4][hv][0-4][ \n]|[ab0é.]{1,4}[,\n])*") {
        let layout = random_layout(&small_rules(), seed);
        match read_text(&format!("{noise}\n\n{layout}")) {
            Ok(berths) => prop_assert!(berths.ends_with(&layout.berths)),
            Err(error) => prop_assert!(error.to_string().contains("layouts:"), "{error}"),
        }
    }
}
