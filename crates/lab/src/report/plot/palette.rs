//! How groups are told apart: by colour, and for those who see few colours, by their markers.

use plotters::style::RGBColor;

/// Each shows on white and on black. The first six are Okabe and Ito's, for colour-blind readers.
const COLOURS: [u32; 16] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8a4fd8, 0x86b818, //
    0xe8175d, 0x9c6b3f, 0x00c2b2, 0xd93be0, 0x4f7a28, 0xff8f80, 0x5d6dff, 0xb5a668,
];

/// Their number shares no factor with that of the colours, so 80 groups each have their own pair.
const MARKERS: [&[(i32, i32)]; 5] = [
    &[(-4, -2), (-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
];

pub(super) const BASELINE: RGBColor = RGBColor(128, 128, 128);
pub(super) const DOT: RGBColor = RGBColor(170, 170, 170);
pub(super) const DOT_RADIUS: u32 = 3;
/// The room between a baseline's dashes.
pub(super) const GAP: u32 = 4;

/// The length of a baseline's dashes.
pub(super) fn dash(level: usize) -> u32 {
    [8, 16, 4, 12][level % 4]
}

pub(super) fn colour(group: usize) -> RGBColor {
    let [_, red, green, blue] = COLOURS[group % COLOURS.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

pub(in crate::report) fn css_colour(group: usize) -> String {
    format!("#{:06x}", COLOURS[group % COLOURS.len()])
}

/// The corners of a group's marker, in pixels.
pub(super) fn marker(group: usize) -> Vec<(i32, i32)> {
    MARKERS[group % MARKERS.len()].to_vec()
}
