//! The checker. It trusts the rules and the notation, and nothing that the prover has.
//!
//! The listed positions are the lost ones if no bite leads from one to another, and every other
//! position has a bite to one.
//!
//! A finite range decides both. Let the chains have lengths x and y. Suppose that the tables repeat
//! with period P from y = S on, and that x and y differ by at most D in them. Take S larger than D
//! and than the sides of the fixed part. From y = S + 2D + 2P on, every position behaves like one
//! whose second chain is y - P long:
//!
//! - If x is far below y, compare it with the position that has the same x. Only a bite in the
//!   second chain can leave a listed position, and the same bite does so in both.
//! - Otherwise, compare it with the position that has x - P. Each bite that leaves a listed
//!   position either moves by P, or leaves two equal rows and stays where it is.
//!
//! `check/replies.rs` has the argument for a family's replies.

use std::{collections::HashMap, iter};

use chomp_rules::{Bite, MAX_SIDE, Position};
use num_integer::Integer;

use crate::{Certificate, Claim, Class, Formula, ThreeChainFamily, certificate::Listing};

/// Why a certificate proves nothing. Its claim may still be true.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Flaw(String);

macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        if !$condition {
            return Err(Flaw(format!($($cause)+)).into());
        }
    };
}

// After the macro, which it uses.
mod replies;

/// The fixed rows of a position, and the lengths `x` and `y` of its chains.
type PartAndChains = (Vec<u32>, u32, u32);

struct Checker<'a> {
    class: Class,
    /// Each table, and the most that the chains of its positions differ by.
    tables: HashMap<&'a [u32], (&'a Listing, u32)>,
}

impl Certificate {
    /// Succeeds only if the claim is true.
    pub fn check(&self) -> Result<(), Flaw> {
        self.watched_check(|_| Ok(()))
    }

    /// The number of its tables.
    pub fn parts(&self) -> usize {
        self.tables.len()
    }

    /// Checks it for as long as `watch` allows, which is told how many tables are done.
    pub fn watched_check<E: From<Flaw>>(
        &self,
        mut watch: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(class) = self.class() else { return Ok(self.check_three_chains()?) };
        let checker = self.checked_tables(class, &mut watch)?;
        checker.claim(&self.claim)?;
        let Some(replies) = self.replies() else { return Ok(()) };
        checker.replies(&self.claim, replies, || watch(self.parts() as u64))
    }

    /// Succeeds only if its tables are right and show that a position is won. The claim is ignored.
    pub fn watched_check_of_win<E: From<Flaw>>(
        &self,
        position: &Position,
        watch: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let class = self.class().ok_or_else(|| Flaw("it has no tables".into()))?;
        require!(!self.checked_tables(class, watch)?.lists(position)?, "{position} is lost");
        Ok(())
    }

    fn checked_tables<E: From<Flaw>>(
        &self,
        class: Class,
        mut watch: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Checker<'_>, E> {
        let checker = Checker::new(class, &self.tables)?;
        for (done, table) in iter::zip(1.., &self.tables) {
            checker.table(table)?;
            watch(done)?;
        }
        Ok(checker)
    }

    fn check_three_chains(&self) -> Result<(), Flaw> {
        let (Claim::Family(formula), [], None) = (&self.claim, &self.tables[..], self.replies())
        else {
            return Err(Flaw("for three chains it must have a family, and nothing else".into()));
        };
        let family = ThreeChainFamily::new(formula);
        let family = family.ok_or_else(|| Flaw(format!("{formula} is not of three chains")))?;
        require!(family.is_lost(), "by the theorem of three chains, a member of {formula} is won");
        Ok(())
    }
}

impl<'a> Checker<'a> {
    fn new(class: Class, listings: &'a [Listing]) -> Result<Self, Flaw> {
        let mut tables = HashMap::new();
        for table @ Listing { part, start, cycle } in listings {
            require!(!cycle.is_empty(), "the table of {part:?} has no cycle");
            require!(
                iter::zip(0.., start.iter().chain(cycle)).all(|(y, &x)| x.max(y) <= MAX_SIDE),
                "the table of {part:?} is too long"
            );
            let earlier = tables.insert(&part[..], (table, table.band()));
            require!(earlier.is_none(), "{part:?} has two tables");
        }
        Ok(Self { class, tables })
    }

    fn lists(&self, position: &Position) -> Result<bool, Flaw> {
        let (part, x, y) = self.place(position);
        Ok(self.listing(&part)?.0.lost(y) == x)
    }

    fn listing(&self, part: &[u32]) -> Result<(&'a Listing, u32), Flaw> {
        self.tables.get(part).copied().ok_or_else(|| Flaw(format!("{part:?} has no table")))
    }

    /// The place of a position whose first chain is a row.
    fn flat_place(&self, position: &Position) -> PartAndChains {
        let (x, rows) = (position.row_length(1), position.rows());
        match self.class {
            Class::Arms => {
                let core = rows.skip(1).map(|row| row - 1).take_while(|&row| row > 0);
                (core.collect(), x, position.bounds().rows() - 1)
            }
            _ => (rows.skip(2).collect(), x, position.row_length(2)),
        }
    }

    fn place(&self, position: &Position) -> PartAndChains {
        self.flat_place(&if self.class == Class::Columns {
            position.transposed()
        } else {
            position.clone()
        })
    }

    /// Tests both facts for every position with one part.
    fn table(&self, listing: &Listing) -> Result<(), Flaw> {
        let (part, arms) = (&listing.part, self.class == Class::Arms);
        let width = part.first().copied().unwrap_or(0).min(MAX_SIDE);
        let rows: Vec<_> = match arms {
            true => iter::once(width)
                .chain(part.iter().copied())
                .map(|row| row.saturating_add(1))
                .collect(),
            false => [width.max(1), width].iter().chain(part).copied().collect(),
        };
        let smallest =
            Position::from_rows(rows).map_err(|fault| Flaw(format!("in {part:?}, {fault}")))?;
        let (found, least_x, least_y) = self.flat_place(&smallest);
        require!(found == *part, "{part:?} has an empty row");
        require!(
            (0..least_y).all(|y| listing.lost(y) == 0),
            "{part:?} is listed beside too short a chain"
        );

        // With longer chains, these bites leave the same parts, and all other bites leave this one.
        let (mut first, mut second, mut inner) = (HashMap::new(), HashMap::new(), Vec::new());
        let (mut start, mut period, mut band) = (least_x.max(least_y), 1, 0);
        for bite in smallest.bites().map(Some).chain([None]) {
            let after = bite.and_then(|bite| smallest.after(bite).ok()?);
            let (left, x, y) = self.flat_place(after.as_ref().unwrap_or(&smallest));
            let (child, its_band) = self.listing(&left)?;
            match bite {
                Some(Bite { row: 1, .. }) => drop(first.insert(x, child)),
                Some(_) if y < least_y => drop(second.insert(y, child)),
                Some(_) => inner.push(child),
                None => {}
            }
            (start, band) = (start.max(child.start.len() as u32), band.max(its_band));
            period = period.lcm(&child.cycle.len());
            require!(period <= MAX_SIDE as usize, "the periods under {part:?} are too long");
        }
        let range = start.max(band) + 1 + 2 * band + 2 * period as u32;

        // For each `x`: one more than the last `y` beside which a bite was seen to reach the list.
        let mut won_until = vec![0; (range + band + 1) as usize];
        let (mut square_is_listed, mut open) = (false, least_x);
        let lists = |x: u32, y| x > 0 && first.get(&x).unwrap_or(&listing).lost(y) == x;
        for y in 0..range {
            let x = second.get(&y).unwrap_or(&listing).lost(y);
            let cut_wins = if arms { (1..least_x).any(|x| lists(x, y)) } else { square_is_listed };
            let flaw = |x, what| format!("beside {part:?}, chains of {x} and {y} {what}");
            if y >= least_y && cut_wins {
                require!(x == 0, "{}", flaw(x, "are listed, and so is a position one bite away"));
            } else if y >= least_y {
                for child in &inner {
                    let until = &mut won_until[child.lost(y) as usize];
                    *until = (y + 1).max(*until);
                }
                let least = if arms { least_x } else { least_x.max(y) };
                require!(x >= least, "{}", flaw(least, "or more have no listed position"));
                require!(
                    won_until[x as usize] <= y,
                    "{}",
                    flaw(x, "are listed, and so is a position one bite away")
                );
                open =
                    (open.max(least)..x).find(|&x| won_until[x as usize] < u32::MAX).unwrap_or(x);
                if let Some(x) = (open..x).find(|&x| won_until[x as usize] <= y) {
                    return Err(Flaw(flaw(x, "are not listed, and have no bite to the list")));
                }
            }
            won_until[x as usize] = u32::MAX;
            square_is_listed |= lists(y, y);
        }
        Ok(())
    }

    /// Requires every member to be listed, and gives the first with the steps of its chains.
    fn family(&self, formula: &Formula) -> Result<(PartAndChains, Vec<u32>), Flaw> {
        let place = |values: [u32; 3]| {
            formula
                .member(&values)
                .map(|member| self.place(&member))
                .map_err(|fault| Flaw(fault.to_string()))
        };
        // A row or a count that grows outside the chains has changed the part by now.
        let ((part, x, y), far) = (place([0; 3])?, place([4; 3])?);
        require!(part == far.0, "more than {} grow in {formula}", self.class);
        let mut steps = Vec::new();
        for values in [[1, 0, 0], [0, 1, 0], [0, 0, 1]] {
            let (_, next_x, next_y) = place(values)?;
            require!(next_x - x == next_y - y, "the chains of {formula} grow apart");
            steps.extend(Some(next_y - y).filter(|&step| step > 0));
        }
        let (table, _) = self.listing(&part)?;
        let (start, period) = (y.max(table.start.len() as u32), table.cycle.len() as u32);
        let (mut waiting, mut seen) = (vec![y], vec![false; (start + period - y) as usize]);
        while let Some(next) = waiting.pop() {
            let next = if next < start { next } else { start + (next - start) % period };
            require!(table.lost(next) == x + (next - y), "a member of {formula} is not listed");
            if !std::mem::replace(&mut seen[(next - y) as usize], true) {
                waiting.extend(steps.iter().map(|step| next + step));
            }
        }
        Ok(((part, x, y), steps))
    }

    fn claim(&self, claim: &Claim) -> Result<(), Flaw> {
        let (pattern, exceptions, families) = match claim {
            Claim::Family(formula) => return self.family(formula).map(drop),
            Claim::Classification { pattern, exceptions, families } => {
                (pattern, exceptions, families)
            }
        };
        require!(pattern.class() == self.class, "{pattern} does not let {} grow", self.class);
        let (part, _, least_y) =
            self.place(&pattern.smallest().map_err(|fault| Flaw(fault.to_string()))?);
        let (table, _) = self.listing(&part)?;
        let (mut lines, period) = (Vec::new(), table.cycle.len() as u32);
        for rows in exceptions {
            let lost = Position::from_rows(rows.iter().copied())
                .map_err(|fault| Flaw(fault.to_string()))?;
            let place @ (_, x, y) = self.place(&lost);
            require!(table.lost(y) == x, "the exception {lost} is not listed");
            lines.push((place, None));
        }
        for formula in families {
            let (place, steps) = self.family(formula)?;
            require!(
                steps.len() == 1 && period % steps[0] == 0,
                "{formula} does not keep step with its table"
            );
            lines.push((place, Some(steps[0] as usize)));
        }
        // Past every first member, a period that is covered is covered by families, and so for ever.
        let past = lines
            .iter()
            .map(|((.., y), _)| y + 1)
            .fold(least_y.max(table.start.len() as u32), u32::max);
        let mut is_claimed = vec![false; (past + period) as usize];
        for ((fixed, _, y), step) in lines {
            require!(
                fixed == part && y >= least_y,
                "a position that is claimed is not of {pattern}"
            );
            is_claimed[y as usize..]
                .iter_mut()
                .step_by(step.unwrap_or(usize::MAX))
                .for_each(|is| *is = true);
        }
        match (least_y..past + period).find(|&y| table.lost(y) > 0 && !is_claimed[y as usize]) {
            Some(y) => {
                Err(Flaw(format!("chains of {} and {y} are lost, and left out", table.lost(y))))
            }
            None => Ok(()),
        }
    }
}
