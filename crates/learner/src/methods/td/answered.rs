//! Which positions have a child in the lost set, known without a look at their children.

use chomp_rules::{Game, State};

/// A position is marked from each child as that joins the set, and again as it leaves. A lost
/// position has some hundreds of parents, but far more questions are asked about them.
pub(super) struct Answered(Vec<u8>);

/// Two bits a state. One that has lost an answer may still have another.
const EVER: u8 = 1;
const STILL: u8 = 2;
const STATES_A_BYTE: usize = 4;

pub(super) const BYTES_A_STATE: f64 = 1.0 / STATES_A_BYTE as f64;

impl Answered {
    /// `None` unless the game can list a position's parents.
    pub fn new(game: &impl Game) -> Option<Self> {
        game.each_parent(game.whole(), |_, _| {})?;
        Some(Self(vec![0; (game.state_count() as usize).div_ceil(STATES_A_BYTE)]))
    }

    /// Says that a position has joined the set, or left it.
    pub fn set<G: Game>(&mut self, game: &G, child: G::Position, is_answer: bool) {
        game.each_parent(child, |_, parent| {
            let (byte, shift) = place(parent);
            match is_answer {
                true => self.0[byte] |= (EVER | STILL) << shift,
                false => self.0[byte] &= !(STILL << shift),
            }
        });
    }

    /// Whether a state has an answer, unless only a look at its children can tell.
    #[inline]
    pub fn get(&self, state: State) -> Option<bool> {
        let (byte, shift) = place(state);
        let marks = self.0[byte] >> shift & (EVER | STILL);
        (marks != EVER).then_some(marks != 0)
    }
}

#[inline]
fn place(state: State) -> (usize, usize) {
    (state.index() / STATES_A_BYTE, 2 * (state.index() % STATES_A_BYTE))
}
