//! What a search found, in words and as a frame.

mod files;

use std::fmt;

use polars::frame::DataFrame;

use super::arena::{Aim, Arena, Confirmation, Score};
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::export::{Lines, Overview, count_of, plus_minus};
use crate::game::{Layout, Rules};
use crate::random::Seed;
use crate::run::{Event, Options};
use crate::stats::Estimate;
use crate::store::Folder;
use crate::strategy::Forfeit;

/// The result of [`tune`](crate::tune) or [`exploit`](crate::exploit).
pub struct Findings {
    title: String,
    command: Option<String>,
    seed: Seed,
    budget: u64,
    aim: Aim,
    pub(super) searches: Vec<Search>,
    /// Of `exploit`: the attack and the rules, the best layouts, and those that made the attack forfeit.
    pub(super) exploited: Option<(String, Rules)>,
    pub(super) layouts: Vec<Layout>,
    pub(super) troubles: Vec<Trouble>,
}

/// One search, from its starting label to its winner's.
pub(super) struct Search {
    start: String,
    pub winner: String,
    /// None if it was stopped before the end.
    pub confirmation: Option<Confirmation>,
    games_before: u64,
    rounds: Vec<Round>,
    /// The candidates with which a side kept forfeiting.
    failures: u64,
}

struct Round {
    games: u64,
    leader: String,
    /// The means of the candidates, the best first.
    means: Vec<f64>,
}

pub(super) struct Trouble {
    layout: Layout,
    share: f64,
    forfeit: Forfeit,
}

impl Trouble {
    pub fn of(layout: &Layout, score: &Score) -> Option<Self> {
        let share =
            if score.has_failed { 1.0 } else { score.forfeits[1] as f64 / (score.forfeits[1] + score.games()) as f64 };
        Some(Self { layout: layout.clone(), share, forfeit: score.first_forfeit.clone()? })
    }

    pub fn keep_the_worst(troubles: &mut Vec<Self>) {
        troubles.sort_by(|a, b| b.share.total_cmp(&a.share));
        let mut seen = std::collections::HashSet::new();
        troubles.retain(|trouble| seen.len() < 100 && seen.insert(trouble.layout.clone()));
    }

    fn cause(&self) -> String {
        format!("{}: {}", self.forfeit.reason.name(), self.forfeit.detail.lines().next().unwrap_or_default())
    }
}

impl Search {
    pub fn new(start: String, games_before: u64) -> Self {
        Self { winner: start.clone(), start, confirmation: None, games_before, rounds: Vec::new(), failures: 0 }
    }

    /// None where the start itself won.
    fn gain(&self) -> Option<Estimate> {
        self.confirmation.as_ref().filter(|_| self.winner != self.start).map(|confirmed| confirmed.gain)
    }

    pub fn note_round(&mut self, arena: &Arena, scores: &[Score], leader: String) {
        let means: Vec<f64> = arena.ranking(scores).into_iter().filter_map(|index| scores[index].mean()).collect();
        self.failures += (scores.len() - means.len()) as u64;
        self.winner.clone_from(&leader);
        self.rounds.push(Round { games: arena.spent - self.games_before, leader, means });
    }
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Findings").field("best", &self.best()).finish_non_exhaustive()
    }
}

impl Findings {
    pub(super) const LAYOUTS_FILE: &str = "layouts.txt";

    /// Empty findings, and their folder, which is claimed before the first game.
    pub(super) fn begin(
        experiment: &Experiment,
        aim: Aim,
        budget: u64,
        options: &Options,
    ) -> Result<(Self, Option<Folder>)> {
        if options.resume {
            return Err(
                Error::input("a search cannot be resumed").help("start it again; the same seed takes the same path")
            );
        }
        let folder = options
            .out
            .as_ref()
            .map(|path| Folder::fresh(path, |moved| options.tell(Event::Note(moved))))
            .transpose()?;
        let (title, command) = (experiment.title.clone().unwrap_or_else(|| "Search".into()), options.command.clone());
        let findings = Self {
            title,
            command,
            seed: experiment.seed,
            budget,
            aim,
            searches: Vec::new(),
            exploited: None,
            layouts: Vec::new(),
            troubles: Vec::new(),
        };
        Ok((findings, folder))
    }

    pub(super) fn finish(self, folder: Option<&Folder>, arena: &Arena) -> Result<Self> {
        if self.searches.iter().all(|search| search.rounds.is_empty()) {
            return Err(Error::interrupted());
        }
        arena.pool.install(|| folder.iter().try_for_each(|folder| self.write(folder)))?;
        Ok(self)
    }

    /// The label of each search's winner, or the layouts that last longest, each as a line of berths.
    pub fn best(&self) -> Vec<String> {
        match self.exploited {
            Some(_) => self.layouts.iter().map(Layout::to_string).collect(),
            None => self.searches.iter().map(|search| search.winner.clone()).collect(),
        }
    }

    /// Whether a halt ended it early. The best so far is then not measured on fresh games.
    pub fn is_interrupted(&self) -> bool {
        self.searches.iter().any(|search| search.confirmation.is_none())
    }

    /// Each search's start and winner, with whether it is the winner.
    fn entrants(&self) -> impl Iterator<Item = (usize, &Search, bool)> {
        self.searches
            .iter()
            .enumerate()
            .flat_map(|(index, search)| [false, true].map(|is_winner| (index, search, is_winner)))
    }

    /// Two lines for each search: its start and its winner, as measured on fresh games.
    ///
    /// # Errors
    /// Only if polars cannot build the frame.
    pub fn summary(&self) -> Result<DataFrame> {
        type Entrant<'a> = (usize, &'a Search, bool);
        let mean =
            |&(_, search, is_winner): &Entrant| Some(search.confirmation.as_ref()?.means[usize::from(is_winner)]);
        let gain = |&(_, search, is_winner): &Entrant| search.gain().filter(|_| is_winner);
        let score = |&(_, search, is_winner): &Entrant| {
            search.confirmation.as_ref().map(|confirmed| confirmed.scores[usize::from(is_winner)].clone())
        };
        Lines::new(self.entrants())
            .position("row", |line| 2 * line.0 + usize::from(line.2))
            .position("search", |line| line.0)
            .text("kind", |line| if line.2 { "winner" } else { "start" })
            .text("label", |&(_, search, is_winner)| if is_winner { &search.winner } else { &search.start })
            .column("games", |line| score(line).map(|score| score.games()))
            .figure(if self.aim == Aim::MostWins { "win_rate" } else { "mean" }, |line| Some(mean(line)?.value))
            .interval("", mean)
            .figure("gain", |line| Some(gain(line)?.value))
            .interval("gain_", gain)
            .column("forfeits", |line| score(line).map(|score| score.forfeits[0]))
            .column("opponent_forfeits", |line| score(line).map(|score| score.forfeits[1]))
            .frame()
    }

    fn shown(&self, estimate: Estimate) -> String {
        plus_minus(estimate.mapped(0.0, self.aim.scale()))
    }

    pub(crate) fn overview(&self) -> Overview {
        let line = |(_, search, is_winner): (usize, &Search, bool)| {
            let confirmed =
                |show: &dyn Fn(&Confirmation) -> String| search.confirmation.as_ref().map_or(String::new(), show);
            vec![
                if is_winner { "winner" } else { "start" }.into(),
                if is_winner { &search.winner } else { &search.start }.clone(),
                confirmed(&|confirmed| self.shown(confirmed.means[usize::from(is_winner)])),
                search.gain().filter(|_| is_winner).map_or(String::new(), |gain| self.shown(gain)),
            ]
        };
        let measure = if self.aim == Aim::MostWins { "games won (%)" } else { "mean shots" };
        Overview::of_lines(&[("", true), ("label", true), (measure, false), ("gain", false)], self.entrants().map(line))
    }

    fn sentence(&self, search: &Search) -> String {
        let Search { start, winner, .. } = search;
        let Some(Confirmation { means, gain, scores }) = &search.confirmation else {
            return format!("Stopped early. The best so far, not measured on fresh games, is {winner}");
        };
        let ([before, after], by) = (means.map(|mean| self.shown(mean)), self.shown(*gain));
        let (games, has_gain) = (count_of(scores[1].games(), "fresh game"), gain.value > 0.0 && gain.excludes(0.0));
        match (&self.exploited, self.aim) {
            (Some((attack, _)), _) if has_gain => format!(
                "The layouts found last {by} shots longer against {attack} than {start} ones: {after} against {before}, on {games}."
            ),
            (Some((attack, _)), _) => format!(
                "No layouts are known to last longer against {attack} than {start} ones: those found differ by {by} shots, on {games}."
            ),
            _ if start == winner => {
                format!("No gain was found: nothing beat {start} in the search. On {games} it has {after}.")
            }
            _ if !has_gain => {
                format!("No gain is shown over {start}: on {games} the search's winner, {winner}, gains {by}.")
            }
            (_, Aim::FewestShots) => {
                format!("{winner} needs {by} fewer shots than {start}: {after} against {before}, on {games}.")
            }
            (_, Aim::LongestSurvival) => {
                format!("{winner} lasts {by} shots longer than {start}: {after} against {before}, on {games}.")
            }
            (_, Aim::MostWins) => format!(
                "{winner} wins {by} percentage points more than {start}: {after} against {before} percent, on {games}."
            ),
        }
    }

    pub(crate) fn sentences(&self) -> Vec<String> {
        let mut sentences: Vec<String> = self.searches.iter().map(|search| self.sentence(search)).collect();
        let scores = || {
            self.searches
                .iter()
                .filter_map(|search| search.confirmation.as_ref())
                .flat_map(|confirmed| &confirmed.scores)
        };
        let [own, other] = [0, 1].map(|side| scores().map(|score| score.forfeits[side]).sum::<u64>());
        let failures: u64 = self.searches.iter().map(|search| search.failures).sum();
        sentences.extend(
            (own > 0).then(|| format!("The figures include {} of the side that was tuned.", count_of(own, "forfeit"))),
        );
        sentences.extend(
            (other > 0).then(|| format!("The figures leave out {} of the other side.", count_of(other, "forfeit"))),
        );
        sentences.extend((failures > 0).then(|| {
            format!(
                "The search dropped {} with which a side forfeited game after game.",
                count_of(failures, "candidate")
            )
        }));
        let trouble = |worst: &Trouble| {
            format!(
                "The attack forfeits against some layouts, such as {} ({}); forfeits.txt lists them.",
                worst.layout,
                worst.cause()
            )
        };
        sentences.extend(self.troubles.first().map(trouble));
        sentences
    }

    /// What was found, a sentence a line. The wording may change between releases.
    pub fn verdict(&self) -> String {
        self.sentences().join("\n")
    }
}
