//! One player of a run of matches, over all its opponents.

use itertools::Itertools;

use super::judgement::Depth;
use super::{GameOf, JudgedGames, Judgement, League, RunAnalysis, Shooter, Winner};
use crate::error::Result;
use crate::experiment::{Lineup, group_by};
use crate::halt::Halt;
use crate::stats::Estimate;
use crate::store::Disqualification;
use crate::strategy::Effort;

/// Little enough to judge every player of a contest within seconds.
const DEPTH: Depth = Depth { games: 120, effort: Effort::Moderate };

/// A player under one set of rules.
pub(crate) struct PlayerReview<'a> {
    pub player: Lineup,
    /// The index of the rules.
    pub rules: usize,
    pub disqualification: Option<&'a Disqualification>,
    /// Its league, and its place in that.
    pub place: Option<(&'a League, usize)>,
    /// The strongest first.
    pub rivals: Vec<RivalResult>,
    /// None if it has no games.
    pub judgement: Option<Judgement>,
    /// By [`super::Ending`], a recorded game: a win against the strongest rival that it could, or a loss to the weakest.
    pub games: [Option<GameOf>; 4],
}

pub(crate) struct RivalResult {
    /// The player's side of the row in which they meet.
    pub shooter: Shooter,
    pub rival: Lineup,
    /// The rival's rank in the league.
    pub rank: Option<usize>,
    pub win_rate: Estimate,
    /// The player is the first.
    pub winner: Winner,
}

impl RunAnalysis {
    /// A review of `player` for each set of rules. It judges games on the threads of the current pool.
    pub fn review(&self, player: Lineup, judged: &JudgedGames, halt: &Halt) -> Result<Vec<PlayerReview<'_>>> {
        let rows = &self.design().rows;
        let sides = self.design().sides().map(|(row, side)| Shooter { row, side });
        let own_sides = sides.filter(|shooter| rows[shooter.row].lineup(shooter.side) == Some(player));
        let by_rules = group_by(own_sides, |shooter| rows[shooter.row].rules);
        by_rules.iter().map(|shooters| PlayerReview::new(self, player, shooters, judged, halt)).collect()
    }
}

impl<'a> PlayerReview<'a> {
    fn new(
        run: &'a RunAnalysis,
        player: Lineup,
        shooters: &[Shooter],
        judged: &JudgedGames,
        halt: &Halt,
    ) -> Result<Self> {
        let Shooter { row, side } = shooters[0];
        let rules = run.design().rows[row].rules;
        let league = run.leagues.iter().find(|league| league.rules == rules);
        let place = league.and_then(|league| Some((league, league.place_of(player)?)));

        let mut rivals = shooters.iter().filter_map(|&shooter| RivalResult::new(run, shooter, place)).collect_vec();
        rivals.sort_by(|a, b| a.rank.cmp(&b.rank).then(a.win_rate.value.total_cmp(&b.win_rate.value)));
        let played = rivals.iter().map(|result| result.shooter).collect_vec();
        let judgement = (!played.is_empty()).then(|| Judgement::new(run, played, DEPTH, judged, halt));
        let (judgement, sample) = judgement.transpose()?.unzip();

        Ok(Self {
            player,
            rules,
            disqualification: run.manifest().disqualified.find(run.design(), row, side),
            place,
            rivals,
            judgement,
            games: sample.map(|sample| sample.endings).unwrap_or_default(),
        })
    }
}

impl RivalResult {
    /// None if the row has no games. In a league the interval is the league's, so that it agrees with the standings.
    fn new(run: &RunAnalysis, shooter: Shooter, place: Option<(&League, usize)>) -> Option<Self> {
        let rival = run.design().rows[shooter.row].lineup(shooter.side.other())?;
        let (rank, win_rate) = match place {
            Some((league, place)) => {
                let other = league.place_of(rival)?;
                (Some(league.standings[other].rank), league.win_rate(place, other)?)
            }
            None => (None, run.win_rate_of(shooter)?),
        };
        Some(Self { shooter, rival, rank, win_rate, winner: Winner::by_win_rate(win_rate) })
    }
}
