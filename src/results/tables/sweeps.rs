//! The tables that sum up a sweep: the effects of its parameters, and each variant over all opponents.

use polars::frame::DataFrame;

use crate::error::Result;
use crate::experiment::Varies;
use crate::results::{FrameBuilder, Group, RunAnalysis};
use crate::stats::Estimate;

pub(super) fn effects(run: &RunAnalysis) -> Result<DataFrame> {
    let lines = run.sweeps.iter().flat_map(|sweep| sweep.effects.iter().map(move |effect| (sweep, effect)));
    FrameBuilder::new(lines)
        .text("strategy", |&(sweep, _)| &sweep.strategy)
        .text("term", |(_, effect)| effect.term())
        .figure("share", |(_, effect)| Some(effect.share))
        .figure("spread", |(_, effect)| effect.spread())
        .column("best", |(_, effect)| effect.best().map(|level| level.name.clone()))
        .build()
}

/// The frame of field.csv.
pub(super) fn over_all_opponents(run: &RunAnalysis) -> Result<DataFrame> {
    let design = run.design();
    let groups = run.over_all_opponents.iter().filter(|group| group.varies != Varies::Defence);
    let lines = groups.flat_map(|group| group.rows.iter().map(move |&row| (group, row)));

    let adjusted_mean = |&(group, row): &(&Group, usize)| group.average(row)?.samples.estimate(run.alpha).adjusted;
    // The best row is exactly 0 behind itself.
    let behind_best = |&(group, row): &(&Group, usize)| {
        let sign = group.varies.sign(design.mode());
        let difference = run.difference(group, group.best(), row);
        difference.map(|gap| if row == group.best() { Estimate::around(0.0, 0.0) } else { gap.estimate.scaled(sign) })
    };

    let mut frame = FrameBuilder::new(lines)
        .text("label", |&(group, row)| run.label(group, row))
        .estimate(run.measure().column(), "", |&(group, row)| {
            Some(group.average(row)?.samples.plain.estimate(run.alpha))
        })
        .estimate("behind_best", "behind_", |line| Some(behind_best(line).plain));
    if !design.is_match() {
        frame = frame.estimate("adjusted_mean", "adjusted_", adjusted_mean);
        frame = frame.estimate("adjusted_behind_best", "adjusted_behind_", |line @ &(group, _)| {
            adjusted_mean(line).or(adjusted_mean(&(group, group.best()))).map(|_| behind_best(line).preferred())
        });
    }
    frame.position("row", |&(_, row)| row).rules(&run.rule_names, |&(_, row)| design.rows[row].rules).build()
}
