//! Which players have a page, and what its file is called.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use crate::experiment::Lineup;
use crate::export::Contest;
use crate::results::{RunAnalysis, Standings};
use crate::store::Folder;

/// File systems allow 255 bytes, of which a temporary name and a number take some.
const MAX_STEM_BYTES: usize = 150;

/// The file name of each player in the standings, without its extension. The default has no pages.
#[derive(Default)]
pub(crate) struct PlayerPages(HashMap<Lineup, String>);

impl PlayerPages {
    pub fn of(run: &RunAnalysis, standings: &[Standings]) -> Self {
        if !Contest::is_shown(standings, run) {
            return Self::default();
        }
        let players = standings.iter().flat_map(|standings| &standings.lines).map(|line| line.player).unique();
        let (names, players): (Vec<_>, Vec<_>) =
            players.map(|player| (run.design().player_name(player), player)).sorted().unzip();
        Self(players.into_iter().zip(stems(&names)).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Lineup, &str)> {
        self.0.iter().map(|(&player, stem)| (player, stem.as_str()))
    }

    /// The page of `player`, from another player's.
    pub fn file_name(&self, player: Lineup) -> Option<String> {
        Some(format!("{}.html", self.0.get(&player)?))
    }

    /// The page of `player`, from the report's folder.
    pub fn path(&self, player: Lineup) -> Option<String> {
        Some(format!("{}/{}", Folder::PLAYERS, self.file_name(player)?))
    }
}

/// For each of `names`, one that any file system takes, and that differs from the others in more than its capitals.
fn stems(names: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let stem = |name: &String| {
        let name = &name[..name.floor_char_boundary(MAX_STEM_BYTES)];
        let plain = name.replace(|c: char| !c.is_alphanumeric() && !" +,-.=@".contains(c), "_");
        let numbered = (2..).map(|number| format!("{plain}~{number}"));
        [plain.clone()].into_iter().chain(numbered).find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default()
    };
    names.iter().map(stem).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_name_gets_a_file_of_its_own() {
        let names = ["Ada", "ada", "a:b", "a/b", "../x", "Zoë 2", "a#?%"].map(String::from);
        assert_eq!(super::stems(&names), ["Ada", "ada~2", "a_b", "a_b~2", ".._x", "Zoë 2", "a___"]);
        assert_eq!(super::stems(&["é".repeat(200)]), ["é".repeat(75)]);
    }
}
