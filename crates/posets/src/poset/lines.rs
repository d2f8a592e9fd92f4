//! Reading lines of names and signs by their layout.

use rustc_hash::FxHashSet;

use super::{
    error::{PosetError, fault},
    layout::{Layout, PosetFormat},
    line::Line,
    relations::Relations,
};

const TWO_ENDS: &str = "an edge has two; write a chain with <, or head two columns `from` and `to`";

pub(super) fn read(layout: &Layout, relations: &mut Relations) -> Result<(), PosetError> {
    let is_adjacency = layout.format == Some(PosetFormat::Adjacency);
    for line in &layout.lines {
        let added = match line.cells() {
            Some([]) => Err(fault("it names no element")),
            Some([_, uppers @ ..]) if FxHashSet::from_iter(uppers).len() < uppers.len() => {
                Err(fault("it repeats a name, as a matrix would; list the edges, one a line"))
            }
            Some(names) if is_adjacency || names.len() <= 2 => relations.add(names),
            Some(names) => Err(fault(format!("it has {} names, but {TWO_ENDS}", names.len()))),
            None if is_adjacency => Err(fault("an adjacency list has no signs")),
            None => add_chain(line, relations),
        };
        added.map_err(|error| error.at(line.number))?;
    }
    Ok(())
}

fn add_chain(line: &Line, relations: &mut Relations) -> Result<(), PosetError> {
    if line.signs.len() > 1 && line.groups.iter().any(|group| group.len() > 1) {
        return Err(fault("it is unclear what its commas mean; write one relation a line"));
    }
    for (groups, sign) in line.groups.windows(2).zip(&line.signs) {
        let (left, right) = (relations.elements(&groups[0])?, relations.elements(&groups[1])?);
        let (lowers, uppers) = if sign.starts_with('<') { (left, right) } else { (right, left) };
        relations.relate(&lowers, &uppers, sign.ends_with('='))?;
    }
    Ok(())
}
