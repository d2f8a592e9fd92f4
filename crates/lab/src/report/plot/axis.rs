//! Where values lie along an axis, and how its ticks are written.

use std::ops::Range;

use plotters::coord::{
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::RangedCoordf64,
};

const MOST_TICKS: usize = 7;
/// Shares are stretched once one is as high as this.
const NEAR_ONE: f64 = 0.9;
/// Settings go on a logarithmic axis once the greatest is over so many times the least.
const WIDE_RANGE: f64 = 4.0;
/// These are shares of an axis's length: the room at its ends, the room for a tick that lies past a
/// break, and the room for one letter of a label.
const MARGIN: f64 = 0.04;
const BREAK: f64 = 0.2;
const LETTER: f64 = 0.03;

#[derive(Clone, Default)]
pub(in crate::report) struct Axis {
    pub caption: String,
    pub scale: Scale,
}

impl Axis {
    pub fn new(caption: &str, scale: Scale) -> Self {
        Self { caption: caption.to_owned(), scale }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::report) enum Scale {
    #[default]
    Real,
    /// Its ticks are whole.
    Count,
    /// It has a place for 0, past a break.
    Logarithmic,
    /// A few chosen values, which are its ticks. It is logarithmic if they lie far apart.
    Settings,
    /// It is stretched near 1, if any value comes near that.
    Share,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mapping {
    Linear,
    Logarithmic {
        place_of_zero: Option<f64>,
    },
    /// Each tick is a tenth as far from 1 as the one before, and then comes one for 1 itself.
    Nines {
        place_of_one: f64,
    },
}

/// An axis that has been fitted to its values. A *place* is a distance along it.
#[derive(Clone, Debug)]
pub(super) struct Ruler {
    pub mapping: Mapping,
    places: Range<f64>,
    ticks: Vec<(f64, String)>,
}

impl Ruler {
    pub fn new(scale: Scale, values: &[f64]) -> Self {
        let mut values = values.to_vec();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let positive = &values[values.partition_point(|&value| value <= 0.0)..];
        let (Some(&least), Some(&most)) = (positive.first(), positive.last()) else {
            return Self::linear(1.0, scale == Scale::Count);
        };
        let has_zero = positive.len() < values.len();
        match scale {
            Scale::Logarithmic => Self::decades(least, most, has_zero),
            Scale::Settings if most > WIDE_RANGE * least => {
                Self::logarithmic(least, most, has_zero).with_ticks_at(&values)
            }
            Scale::Settings => Self::linear(most, false).with_ticks_at(&values),
            Scale::Share if most >= NEAR_ONE => Self::nines(positive),
            Scale::Share | Scale::Real => Self::linear(most, false),
            Scale::Count => Self::linear(most.max(1.0), true),
        }
    }

    fn linear(most: f64, is_whole: bool) -> Self {
        let places = 0.0..most * (1.0 + MARGIN);
        // With no more ticks than whole numbers, plotters finds no finer step that fits.
        let count = if is_whole { MOST_TICKS.min(places.end as usize + 1) } else { MOST_TICKS };
        let ticks = RangedCoordf64::from(places.clone()).key_points(count);
        let ticks = ticks.into_iter().map(|value| (value, written(value))).collect();
        Self { mapping: Mapping::Linear, places, ticks }
    }

    fn logarithmic(least: f64, most: f64, has_zero: bool) -> Self {
        let (low, high) = (least.log10(), most.log10());
        let place_of_zero = has_zero.then_some(low - BREAK * (high - low));
        let margin = MARGIN * (high - low);
        Self {
            mapping: Mapping::Logarithmic { place_of_zero },
            places: place_of_zero.unwrap_or(low) - margin..high + margin,
            ticks: Vec::from_iter(place_of_zero.map(|place| (place, written(0.0)))),
        }
    }

    /// It has ticks at 1, 2 and 5 times the powers of ten. If those are many, only the powers have
    /// labels, and if they are very many, only the powers have ticks.
    fn decades(least: f64, most: f64, has_zero: bool) -> Self {
        let value = |(digit, power): (u8, i32)| f64::from(digit) * 10_f64.powi(power);
        let powers = least.log10().floor() as i32 - 1..=most.log10().ceil() as i32 + 1;
        let round: Vec<_> =
            powers.flat_map(|power| [1, 2, 5].map(|digit| (digit, power))).collect();
        let last = round.partition_point(|&tick| value(tick) < most);
        let first = round.partition_point(|&tick| value(tick) <= least).min(last) - 1;
        let mut ruler = Self::logarithmic(value(round[first]), value(round[last]), has_zero);

        let mut ticks = round[first..=last].to_vec();
        let is_narrow = ticks.len() < MOST_TICKS;
        let has_minor_ticks = ticks.len() <= 2 * MOST_TICKS;
        let minor = ticks.extract_if(.., |&mut (digit, _)| !is_narrow && digit != 1);
        let minor =
            minor.filter(|_| has_minor_ticks).map(|tick| (value(tick).log10(), String::new()));
        ruler.ticks.extend(minor);
        let is_plain = is_narrow || ticks.iter().all(|(_, power)| power.abs() <= 3);
        for &tick in ticks.iter().rev().step_by(ticks.len().div_ceil(MOST_TICKS)) {
            let label = if is_plain { written(value(tick)) } else { power_of_ten(tick.1) };
            ruler.ticks.push((value(tick).log10(), label));
        }
        ruler
    }

    fn nines(shares: &[f64]) -> Self {
        let most = shares.iter().filter(|&&share| share < 1.0).map(|&share| nines(share));
        let place_of_one = most.fold(2.0, f64::max).ceil() + 1.0;
        let label = |count| if count == 0 { written(0.0) } else { format!("0.{:9<count$}", "") };
        let below = (0..place_of_one as usize).map(|count| (count as f64, label(count)));
        Self {
            mapping: Mapping::Nines { place_of_one },
            places: 0.0..place_of_one * (1.0 + MARGIN),
            ticks: below.chain([(place_of_one, written(1.0))]).collect(),
        }
    }

    /// A value has no tick if its label would touch the one before.
    fn with_ticks_at(mut self, values: &[f64]) -> Self {
        self.ticks.clear();
        let letter = LETTER * (self.places.end - self.places.start);
        for &value in values {
            let (place, label) = (self.place(value), written(value));
            let is_clear = |(before, other): &(f64, String)| {
                place - before >= letter * (label.len() + other.len() + 1) as f64 / 2.0
            };
            if self.ticks.last().is_none_or(is_clear) {
                self.ticks.push((place, label));
            }
        }
        self
    }

    pub fn place(&self, value: f64) -> f64 {
        match self.mapping {
            Mapping::Linear => value,
            Mapping::Logarithmic { place_of_zero: Some(place) } if value <= 0.0 => place,
            Mapping::Logarithmic { .. } => value.log10(),
            Mapping::Nines { place_of_one } if value >= 1.0 => place_of_one,
            Mapping::Nines { .. } => nines(value),
        }
    }

    /// The place that parts the scale from the one value that it cannot reach.
    pub fn break_place(&self) -> Option<f64> {
        match self.mapping {
            Mapping::Linear => None,
            Mapping::Logarithmic { place_of_zero } => {
                let scale_length =
                    (self.places.end - self.places.start) / (1.0 + BREAK + 2.0 * MARGIN);
                Some(place_of_zero? + scale_length * BREAK / 2.0)
            }
            Mapping::Nines { place_of_one } => Some(place_of_one - 0.5),
        }
    }

    /// The letters in its longest label.
    pub fn label_length(&self) -> u32 {
        self.ticks.iter().map(|(_, label)| label.chars().count() as u32).max().unwrap_or(0)
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(place, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().filter(|_| !hint.weight().allow_light_points());
        ticks.map(|&(place, _)| place).collect()
    }

    fn range(&self) -> Range<f64> {
        self.places.clone()
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, place: &f64) -> String {
        let tick = self.ticks.iter().find(|(other, _)| other == place);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

fn nines(share: f64) -> f64 {
    -(1.0 - share).log10()
}

/// A number without the last digits, which rounding has spoiled.
fn written(value: f64) -> String {
    format!("{value:.9e}").parse().unwrap_or(value).to_string()
}

fn power_of_ten(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |letter: char| letter.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    format!("10{}", String::from_iter(power.to_string().chars().map(raise)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the start of the axis to its end.
    fn labels(scale: Scale, values: &[f64]) -> String {
        let mut ticks = Ruler::new(scale, values).ticks;
        ticks.retain(|(_, label)| !label.is_empty());
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(ticks.into_iter().map(|(_, label)| label)).join(" ")
    }

    #[test]
    fn counts_have_whole_ticks() {
        for most in (0..300).map(|thirds| f64::from(thirds) / 3.0) {
            let labels = labels(Scale::Count, &[most]);
            assert!(labels.contains(' ') && !labels.contains('.'), "{most}: {labels}");
        }
    }

    #[test]
    fn one_is_a_whole_tick_above_any_other_share() {
        for (nearly, ticks) in [(0.5, "0 0.9 0.99 1"), (0.995, "0 0.9 0.99 0.999 1")] {
            let ruler = Ruler::new(Scale::Share, &[nearly, 1.0]);
            assert!(ruler.place(1.0) - ruler.place(nearly) >= 1.0);
            assert_eq!(labels(Scale::Share, &[nearly, 1.0]), ticks);
        }
    }

    #[test]
    fn ticks_suit_the_values() {
        for (scale, values, ticks) in [
            (Scale::Logarithmic, &[0.0, 3e-5, 0.04][..], "0 10⁻⁴ 10⁻³ 10⁻²"),
            (Scale::Logarithmic, &[0.3, 700.0], "1 10 100 1000"),
            (Scale::Logarithmic, &[0.12, 0.3], "0.1 0.2 0.5"),
            (Scale::Logarithmic, &[1.0], "0.5 1"),
            (Scale::Settings, &[16.0, 0.0, 4.0, 4.0], "0 4 16"),
            (Scale::Settings, &[0.0003, 0.00031, 0.01], "0.0003 0.01"),
        ] {
            assert_eq!(labels(scale, values), ticks);
        }
    }

    #[test]
    fn a_break_parts_zero_from_every_other_value() {
        for power in -9..9 {
            for (least, ratio) in [(1.0, 1.0), (1.0, 1.01), (3.0, 7.0), (9.99, 1e5)] {
                let least = least * 10_f64.powi(power);
                let ruler = Ruler::new(Scale::Logarithmic, &[0.0, least, least * ratio]);
                let Range { start, end } = ruler.range();
                let (zero, gap) = (ruler.place(0.0), ruler.break_place().unwrap());
                let places = [start, zero, gap, ruler.place(least), end];
                assert!(places.is_sorted_by(|a, b| a < b) && ruler.place(least * ratio) < end);
            }
        }
    }
}
