//! The actions that turn one position into another.

use ludc_compiler::ledger::{SECRETS, Secrets};

use super::action::{AT, Action, FROM, Site, TO};
use super::model::{Model, TURN_DIE};
use super::pieces::{MARKS, Pile};

impl Model<'_> {
    /// All but those that hide things.
    pub fn changes_to(&self, goal: &Self) -> Vec<Action> {
        [self.piece_changes(goal), self.dice_changes(goal), self.number_changes(goal), self.named_changes(goal)]
            .concat()
    }

    pub fn action_at(&self, name: &str, site: Site) -> Action {
        Action::new(name).with_site(AT, site, &self.rules.equipment)
    }

    pub fn addition(&self, site: Site, pile: &Pile) -> Action {
        let mut action = self.action_at("Add", site).with("what", pile.piece);
        if pile.count > 1 {
            action = action.with("count", pile.count);
        }
        for (index, (field, _)) in MARKS.into_iter().enumerate().filter(|&(index, _)| self.has_mark(index)) {
            action = action.with(field, pile.marks[index].unwrap_or(0));
        }
        if self.rules.features.stacks { action.with("stack", true) } else { action }
    }

    fn has_mark(&self, index: usize) -> bool {
        let marks = self.rules.features.marks;
        [marks.state, marks.value, marks.rotation][index]
    }

    /// Pieces are taken away before any are added, because a large one covers other sites.
    pub fn piece_changes(&self, goal: &Self) -> Vec<Action> {
        let (mut removals, mut others) = (Vec::new(), Vec::new());
        for site in self.pieces.sites_with(&goal.pieces) {
            let (now, wanted) = (self.pieces.at(site), goal.pieces.at(site));
            let other_marks = |level: usize| {
                (0..MARKS.len())
                    .filter(move |&mark| self.has_mark(mark) && now[level].marks[mark] != wanted[level].marks[mark])
            };
            // Only the marks of the top piece can be set.
            let stays = |&level: &usize| {
                now[level].piece == wanted[level].piece
                    && (level + 1 == wanted.len() || other_marks(level).next().is_none())
            };
            let kept = (0..now.len().min(wanted.len())).take_while(stays).count();
            removals.extend(now[kept..].iter().map(|_| self.action_at("Remove", site)));
            others.extend(wanted[kept..].iter().map(|pile| self.addition(site, pile)));
            if let Some(top) = wanted.last().filter(|_| kept == wanted.len()) {
                let counted = || self.action_at("SetCount", site).with("what", top.piece).with("count", top.count);
                others.extend((now[kept - 1].count != top.count).then(counted));
                let set =
                    |mark: usize| self.action_at(MARKS[mark].1, site).with(MARKS[mark].0, top.marks[mark].unwrap_or(0));
                others.extend(other_marks(kept - 1).map(set));
            }
            let ground = goal.pieces.ground_at(site);
            if wanted.is_empty() && ground != self.pieces.ground_at(site) {
                others.push(self.action_at("SetState", site).with("state", ground));
            }
        }
        [removals, others].concat()
    }

    fn dice_changes(&self, goal: &Self) -> Vec<Action> {
        let mut actions = Vec::new();
        for (set, dice) in self.ledger.dice.chunk_by(|a, b| a.container == b.container).enumerate() {
            for (index_in_set, die) in dice.iter().enumerate() {
                let [now, wanted] = [self, goal].map(|it| it.books.pips_left.get(die.index).copied().unwrap_or(0));
                let face = goal.books.faces[die.index];
                let is_turned = self.books.faces[die.index] != face || (wanted != 0 && wanted != now);
                actions.extend(is_turned.then(|| Action::new(TURN_DIE).with("site", die.site).with("state", face)));
                let pips = if is_turned { die.faces.get(face as usize).copied().unwrap_or(0) } else { now };
                let used = || {
                    Action::new("UseDie")
                        .with("indexHandDice", set)
                        .with("indexDie", index_in_set)
                        .with("site", die.site)
                };
                actions.extend((wanted == 0 && pips != 0).then(used));
            }
        }
        actions
    }

    fn number_changes(&self, goal: &Self) -> Vec<Action> {
        let (now, wanted, mut actions) = (&self.books, &goal.books, Vec::new());
        let by_player = [
            ("SetScore", "score", &now.scores, &wanted.scores),
            ("SetValueOfPlayer", "value", &now.player_values, &wanted.player_values),
            ("SetAmount", "amount", &now.amounts, &wanted.amounts),
            ("AddPlayerToTeam", "team", &now.teams, &wanted.teams),
        ];
        for (name, field, now, wanted) in by_player {
            let changed = now.iter().zip(wanted).enumerate().filter(|(_, (now, wanted))| now != wanted);
            actions.extend(
                changed.map(|(player, (_, wanted))| Action::new(name).with("player", player).with(field, wanted)),
            );
        }
        let single = [("SetCounter", "counter", now.counter, wanted.counter), ("SetPot", "pot", now.pot, wanted.pot)];
        let changed = single.into_iter().filter(|(_, _, now, wanted)| now != wanted);
        actions.extend(changed.map(|(name, field, _, wanted)| Action::new(name).with(field, wanted)));
        let is_triggered = |player: &usize| (wanted.triggered & !now.triggered) >> (player - 1) & 1 == 1;
        let triggered = (1..=self.rules.equipment.players).filter(is_triggered);
        actions.extend(triggered.map(|player| Action::new("Trigger").with("event", "").with("player", player)));
        actions.extend(self.swap_to(goal));
        actions.extend(
            wanted.pending.difference(&now.pending).map(|value| Action::new("SetPending").with("value", value)),
        );
        // Ludii makes such removals again by itself when the turn ends, which would cost a stack a second piece.
        let put_off = wanted.to_clear.difference(&now.to_clear).filter(|_| !self.rules.features.stacks);
        let usual = self.rules.equipment.board.default_type();
        actions.extend(put_off.map(|&site| self.action_at("Remove", (usual, site as usize)).with("applied", false)));
        actions.extend((now.next != wanted.next).then(|| Action::new("SetNextPlayer").with("player", wanted.next)));
        actions
    }

    pub fn swap_to(&self, goal: &Self) -> Option<Action> {
        let mut moved =
            (0..self.books.seats.len()).filter(|&player| self.books.seats[player] != goal.books.seats[player]);
        Some(Action::new("Swap").with("player1", moved.next()?).with("player2", moved.next()?))
    }

    /// Those of the variables and lists that the game names itself.
    fn named_changes(&self, goal: &Self) -> Vec<Action> {
        let mut actions = Vec::new();
        for ((name, now), wanted) in self.books.variables.iter().zip(goal.books.variables.values()) {
            actions.extend((now != wanted).then(|| match name {
                Some(name) => Action::new("SetVar").with("name", name).with("value", wanted),
                None => Action::new("SetTemp").with("temp", wanted),
            }));
        }
        for ((name, now), wanted) in self.books.memories.iter().zip(goal.books.memories.values()) {
            let about = |verb: &str, value: &i32| {
                Action::new(verb).with("name", name.as_deref().unwrap_or("null")).with("value", value)
            };
            // Forgetting takes the first of equal values, so only the end of a list is sure to stay as it is.
            let dropped = (0..now.len()).find(|&dropped| wanted.starts_with(&now[dropped..])).unwrap_or(now.len());
            actions.extend(now[..dropped].iter().map(|value| about("ForgetValue", value)));
            actions.extend(wanted[now.len() - dropped..].iter().map(|value| about("RememberValue", value)));
        }
        actions
    }

    /// The actions that must follow these to keep just what `wanted` does from each player.
    ///
    /// Some of Ludii's actions carry secrets along with the pieces, so any that was at a touched site is set at them all.
    pub fn secret_changes(&self, actions: &[Action], now: &Secrets, wanted: &Secrets) -> Vec<Action> {
        let sites_of = |action: &Action| [AT, FROM, TO].map(|fields| action.site(fields, &self.rules.equipment));
        let touched = Vec::from_iter(actions.iter().flat_map(sites_of).flatten());
        let at_touched = Vec::from_iter(now.iter().chain(wanted).filter(|((site, _), _)| touched.contains(site)));
        let mut changes = Vec::new();
        for (index, (_, ending)) in SECRETS.into_iter().enumerate() {
            let in_doubt = at_touched.iter().fold(0, |players, (_, blind)| players | blind[index]);
            for (&(site, level), blind) in wanted {
                let changed = blind[index] ^ now.get(&(site, level)).map_or(0, |blind| blind[index]);
                let to_set = changed | if touched.contains(&site) { in_doubt } else { 0 };
                changes.extend((1..=self.rules.equipment.players).filter(|player| to_set >> player & 1 == 1).map(
                    |player| {
                        let action = self.action_at(&format!("SetHidden{ending}"), site).with("level", level);
                        action.with("who", player).with("value", blind[index] >> player & 1 == 1)
                    },
                ));
            }
        }
        changes
    }
}
