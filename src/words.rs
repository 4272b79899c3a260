//! Counts and lists in English.

/// A list names this many things, and counts the rest.
const MAX_LISTED: usize = 4;

/// Prints `1234567` as `1,234,567`.
pub(crate) fn with_commas(count: impl ToString) -> String {
    let mut text = count.to_string();
    let mut position = text.len();
    while position > 3 {
        position -= 3;
        text.insert(position, ',');
    }
    text
}

/// `count` to two significant digits, such as `690,000`.
pub(crate) fn roughly(count: u64) -> String {
    let unit = 10u64.pow(count.max(10).ilog10() - 1);
    with_commas((count + unit / 2) / unit * unit)
}

/// `number` with as many decimals as give it two significant digits, such as `0.038` or `120`.
pub(crate) fn with_two_digits(number: f64) -> String {
    let places = if number > 0.0 { (1.0 - number.log10().floor()).max(0.0) as usize } else { 0 };
    format!("{number:.places$}")
}

/// `1 game`, `2,000 games`, `3 matches`.
pub(crate) fn count_of(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", with_commas(count))
}

/// Such as `2G`, `1.5G` or `500M`, as `--memory-limit` takes it.
pub(crate) fn in_bytes(bytes: u64) -> String {
    let (unit, suffix) = if bytes >= 1 << 30 { (1 << 30, 'G') } else { (1 << 20, 'M') };
    format!("{}{suffix}", (1000.0 * bytes as f64 / f64::from(unit)).ceil() / 1000.0)
}

/// `a, b and c`, or `a, b, c, d and 5 more`.
pub(crate) fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let mut parts: Vec<String> = names.by_ref().take(MAX_LISTED).collect();
    let unlisted = names.count();
    if unlisted > 0 {
        parts.push(format!("{} more", with_commas(unlisted)));
    }

    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

/// `text` with a capital first letter, if that is an ASCII one.
pub(crate) fn capitalised(text: &str) -> String {
    match text.split_at_checked(1) {
        Some((first, rest)) => first.to_uppercase() + rest,
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_count_has_two_digits() {
        assert_eq!([0, 7, 99, 694_999, 995_000].map(roughly), ["0", "7", "99", "690,000", "1,000,000"]);
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let numbers = |count: usize| listed((0..count).map(|number| number.to_string()));
        assert_eq!([1, 2, 4, 7].map(numbers), ["0", "0 and 1", "0, 1, 2 and 3", "0, 1, 2, 3 and 3 more"]);
    }
}
