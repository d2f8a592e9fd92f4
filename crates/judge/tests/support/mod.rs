use chomp_rules::{Bite, Chomp, Player, PlayerError, Rules, State, Strategy};

/// The strategy of the player who leaves what `reply` says.
pub fn replying(game: &Chomp, reply: impl Fn(State) -> Option<State> + Sync) -> Strategy {
    struct Replying<F>(F);
    impl<F: Fn(State) -> Option<State> + Sync> Player<Chomp> for Replying<F> {
        fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
            Ok(states.iter().map(|state| game.move_between(state, &self.0(*state)?)).collect())
        }
    }
    Replying(reply).strategy(game).unwrap()
}
