//! The bundled experiments and their layout files, which `init` writes.

/// A commented experiment, to start a new one from.
pub(crate) const TEMPLATE: &str = include_str!("../../experiments/template.toml");

/// The name and the text of each experiment.
pub(crate) const BUNDLED: &[(&str, &str)] = &[
    ("checkerboard", include_str!("../../experiments/checkerboard.toml")),
    ("distance", include_str!("../../experiments/distance.toml")),
    ("weights", include_str!("../../experiments/weights.toml")),
    ("decay", include_str!("../../experiments/decay.toml")),
    ("tournament", include_str!("../../experiments/tournament.toml")),
    ("mixing", include_str!("../../experiments/mixing.toml")),
    ("placement", include_str!("../../experiments/placement.toml")),
    ("orientation", include_str!("../../experiments/orientation.toml")),
    ("random-placing", include_str!("../../experiments/random-placing.toml")),
    ("searching-shots", include_str!("../../experiments/searching-shots.toml")),
    ("gaps", include_str!("../../experiments/gaps.toml")),
    ("clusters", include_str!("../../experiments/clusters.toml")),
    ("centres", include_str!("../../experiments/centres.toml")),
    ("corners", include_str!("../../experiments/corners.toml")),
    ("sunk-reports", include_str!("../../experiments/sunk-reports.toml")),
    ("named-hits", include_str!("../../experiments/named-hits.toml")),
    ("salvo", include_str!("../../experiments/salvo.toml")),
    ("salvo-ships", include_str!("../../experiments/salvo-ships.toml")),
    ("admiral", include_str!("../../experiments/admiral.toml")),
    ("admiral-tuning", include_str!("../../experiments/admiral-tuning.toml")),
    ("admiral-defence", include_str!("../../experiments/admiral-defence.toml")),
    ("sparring", include_str!("../../experiments/sparring.toml")),
    ("champions", include_str!("../../experiments/champions.toml")),
    ("lost-shots", include_str!("../../experiments/lost-shots.toml")),
    ("exploits", include_str!("../../experiments/exploits.toml")),
    ("tuning", include_str!("../../experiments/tuning.toml")),
];

/// The path and the text of each layout file that an experiment uses.
const LAYOUTS: &[(&str, &str)] = &[
    ("layouts/habit.txt", include_str!("../../experiments/layouts/habit.txt")),
    ("layouts/kobayashi.txt", include_str!("../../experiments/layouts/kobayashi.txt")),
    ("layouts/terminator.txt", include_str!("../../experiments/layouts/terminator.txt")),
    ("layouts/deathflame.txt", include_str!("../../experiments/layouts/deathflame.txt")),
    ("layouts/ripple.txt", include_str!("../../experiments/layouts/ripple.txt")),
    ("layouts/bisector.txt", include_str!("../../experiments/layouts/bisector.txt")),
];

/// The path and the text of each layout file that the experiment in `text` uses.
pub(crate) fn layout_files<'a>(text: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    LAYOUTS.iter().copied().filter(|(path, _)| text.contains(path))
}
