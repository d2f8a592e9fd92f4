//! The error that finished groups end with, against each swept number, their weights and their cost.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use toml::Value;

use super::{
    measured::{ERROR_CAPTION, Measured, SeedScore, boards},
    plot::{Axis, Line, Plot, Scale, Spread, listed},
};
use crate::{supervision_mark, sweep::used_settings};

/// A group, with the settings that it uses.
struct Swept<'a> {
    measured: &'a Measured<'a>,
    settings: BTreeMap<String, Value>,
}

impl Swept<'_> {
    fn number(&self, key: &str) -> Option<f64> {
        let value = self.settings.get(key)?;
        value.as_float().or(value.as_integer().map(|whole| whole as f64))
    }

    /// What it shares with the groups that differ from it only in a key.
    fn apart_from(&self, key: &str) -> String {
        let others = self.settings.iter().filter(|&(other, _)| other != key);
        let others = others.map(|(key, value)| format!("{key}={value}\n"));
        let group = self.measured.group;
        others.chain((!group.runs[0].is_ours()).then(|| group.name.clone())).collect()
    }
}

/// The groups of one line. They differ only in one key, so they share a board.
type Series<'a> = Vec<&'a Swept<'a>>;

/// What a plot has on its horizontal axis.
type Along<'a> = &'a dyn Fn(&Swept<'_>, &SeedScore) -> Option<f64>;

pub(super) fn plots(all: &[&Measured<'_>]) -> Vec<Plot> {
    let finished = all.iter().filter(|one| one.group.counted()[0].shortfall.is_none());
    let swept = finished.map(|&measured| Swept {
        measured,
        settings: used_settings(&measured.config().saving_as_usual()),
    });
    let groups: Vec<_> = swept.collect();
    let keys =
        groups.iter().flat_map(|it| it.settings.keys().filter(|key| it.number(key).is_some()));
    let mut keys = Vec::from_iter(BTreeSet::from_iter(keys.map(String::as_str)));
    keys.retain(|&key| key != "seed" && most_values(&groups, key, &|it, _| it.number(key)) > 1);

    let is_partial = all.iter().any(|one| !one.section.unfinished.is_empty());
    let unfinished = if is_partial { " Unfinished runs are left out." } else { "" };
    let plot = |name: &str, title: &str, x: Axis, key: &str, along: Along<'_>| {
        let has_value = |it: &&Swept<'_>| along(it, &it.measured.seeds[0]).is_some();
        let boards = boards(&Vec::from_iter(groups.iter().filter(has_value).map(|it| it.measured)));
        let line = |(style, series): (_, Series<'_>)| line(&series, style, key, along, &boards);
        let is_joined = x.caption != key && !key.is_empty();
        let order = if is_joined {
            format!(" The points are joined in the order of {key}.")
        } else {
            String::new()
        };
        Plot {
            name: format!("error-{name}"),
            title: format!("Error against {title}"),
            boards: listed(&boards),
            x,
            y: Axis::new(ERROR_CAPTION, Scale::Logarithmic),
            lines: series(&groups, key).into_iter().enumerate().map(line).collect(),
            spread: Spread::Bars,
            about: format!("Each last checkpoint is scored on every position.{order}{unfinished}"),
            ..Plot::default()
        }
    };

    // Weights and time are no settings, so their lines follow the key that tells the most of them.
    let weights: Along<'_> = &|it, _| Some(it.measured.weights? as f64);
    let cpu_time: Along<'_> = &|_, seed| seed.cpu_seconds;
    let reach = |&key: &&str| [weights, cpu_time].map(|along| most_values(&groups, key, along));
    let main_key = keys.iter().copied().rev().max_by_key(reach).unwrap_or_default();

    let mut plots = Vec::new();
    if BTreeSet::from_iter(groups.iter().filter_map(|it| it.measured.weights)).len() > 1 {
        let x = Axis::new("weights", Scale::Logarithmic);
        plots.push(plot("weights", "weights", x, main_key, weights));
    }
    if groups.len() > 1 {
        let x = Axis::new("CPU seconds of training", Scale::Logarithmic);
        plots.push(plot("cpu", "CPU time", x, main_key, cpu_time));
    }
    for key in keys {
        let x = Axis::new(key, Scale::Settings);
        plots.push(plot(&key.replace('.', "-"), key, x, key, &|it, _| it.number(key)));
    }
    plots
}

/// Puts together the groups that differ only in a key, in the order of its values.
fn series<'a>(groups: &'a [Swept<'a>], key: &str) -> Vec<Series<'a>> {
    let (mut places, mut all) = (HashMap::new(), Vec::<Series<'_>>::new());
    for group in groups {
        let place = *places.entry(group.apart_from(key)).or_insert(all.len());
        all.resize_with(places.len(), Vec::new);
        all[place].push(group);
    }
    // A limit that is not set is the greatest.
    let value = |group: &Swept<'_>| group.number(key).unwrap_or(f64::INFINITY);
    all.iter_mut().for_each(|series| series.sort_by(|a, b| value(a).total_cmp(&value(b))));
    all
}

/// The most different values along any one line of a key.
fn most_values(groups: &[Swept<'_>], key: &str, along: Along<'_>) -> usize {
    let count = |series: Series<'_>| {
        let values = series.iter().filter_map(|it| along(it, &it.measured.seeds[0]));
        BTreeSet::from_iter(values.map(f64::to_bits)).len()
    };
    series(groups, key).into_iter().map(count).max().unwrap_or(0)
}

fn line(series: &Series<'_>, style: usize, key: &str, along: Along<'_>, boards: &[&str]) -> Line {
    let values = (0..).zip(series).flat_map(|(place, group)| {
        let seeds = group.measured.seeds.iter();
        seeds.filter_map(move |seed| Some((place, along(group, seed)?, seed.error?)))
    });
    let seeds = series.iter().map(|it| it.measured.seeds.len()).max().unwrap_or(0);
    let mut names = Vec::from_iter(series.iter().map(|it| without(&it.measured.group.path, key)));
    names.retain(|name| !name.is_empty());
    names.dedup();
    let first = series[0].measured;
    let name = first.on_its_board(&listed(&names), boards)
        + supervision_mark(first.config().method.is_supervised());
    Line::new(&name, style, seeds, values)
}

/// A group's name, less the part in which a sweep wrote a key's value.
fn without(name: &str, key: &str) -> String {
    let is_other = |part: &&str| part.split_once('=').is_none_or(|(named, _)| named != key);
    let rest: String = name.split_inclusive([',', '/']).filter(is_other).collect();
    rest.trim_end_matches([',', '/']).to_owned()
}
