//! Types and variables.

use smallvec::SmallVec;

use crate::Bounds;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Unit,
    Bool,
    /// A 32-bit integer, as in Ludii. Only a hash or a *word*, which is 64 flags, uses more bits.
    Int,
    /// A set of sites, each below [`Program::sites`](crate::Program::sites).
    Sites,
    /// A list of integers that can grow.
    Ints,
    /// A fixed number of integers. It can only be indexed or copied whole.
    Array,
    /// A fixed number of sets, likewise.
    SitesArray,
}

/// Where a variable lives and whether it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    /// Given its one value by a `let`, a loop or a call.
    Bound,
    /// Declared by a `let` and assigned afterwards.
    Local,
    /// Part of the position.
    State,
    /// Read by the host after a call; not part of the position.
    Port,
    /// Holds nothing: the label of a block, or a stand-in for an effect outside the program.
    Marker,
}

/// The place in the game's text that something came from. Only the front end can read it; zero is "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Source(pub u32);

/// A variable. [`Vars`] holds its name and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    id: u32,
    pub ty: Type,
    pub class: Class,
}

impl Var {
    /// Read by a call, which may look at any part of the position.
    pub const ANY_STATE: Self = Self::marker(0);
    /// Written by whatever adds to the moves or draws from them.
    pub const MOVES: Self = Self::marker(1);
    /// Written by whatever uses up a random number.
    pub const CHANCE: Self = Self::marker(2);
    /// Written by whatever may stop play with a [`Fault`](crate::Fault), so that no pass drops or moves it.
    pub const FAULT: Self = Self::marker(3);

    const fn marker(id: u32) -> Self {
        Self { id, ty: Type::Unit, class: Class::Marker }
    }

    pub fn index(self) -> usize {
        self.id as usize
    }
}

#[derive(Clone, Debug)]
pub struct VarInfo {
    pub var: Var,
    pub name: String,
    /// The number of elements, for an array.
    pub len: usize,
    /// What an integer, a flag or each element of an array holds before the game is set up.
    pub initial: i64,
    /// The bytes that each element of an array of integers needs, as a signed number: 1, 2 or 4.
    pub width: usize,
    /// An integer, or each element of an array, stays within these. The JIT confirms that before it relies on it.
    pub bounds: Bounds,
    pub source: Source,
}

/// Every variable of one program.
#[derive(Clone, Debug)]
pub struct Vars(Vec<VarInfo>);

impl Default for Vars {
    fn default() -> Self {
        let mut vars = Self(Vec::new());
        for name in ["state", "moves", "chance", "fault"] {
            vars.add(name, Type::Unit, Class::Marker);
        }
        vars
    }
}

impl Vars {
    pub fn add(&mut self, name: impl Into<String>, ty: Type, class: Class) -> Var {
        let var = Var { id: self.0.len() as u32, ty, class };
        let (name, source) = (name.into(), Source::default());
        self.0.push(VarInfo { var, name, len: 0, initial: 0, width: 4, bounds: Bounds::ANY, source });
        var
    }

    /// A new variable with the name, size and source of `model`.
    pub fn add_like(&mut self, model: Var, class: Class) -> Var {
        let var = Var { id: self.0.len() as u32, ty: model.ty, class };
        self.0.push(VarInfo { var, ..self[model].clone() });
        var
    }

    pub fn iter(&self) -> impl Iterator<Item = &VarInfo> {
        self.0.iter()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl std::ops::Index<Var> for Vars {
    type Output = VarInfo;

    fn index(&self, var: Var) -> &VarInfo {
        &self.0[var.index()]
    }
}

impl std::ops::IndexMut<Var> for Vars {
    fn index_mut(&mut self, var: Var) -> &mut VarInfo {
        &mut self.0[var.index()]
    }
}

/// A small ordered set of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VarSet(SmallVec<[Var; 4]>);

impl VarSet {
    pub fn insert(&mut self, var: Var) {
        if let Err(at) = self.0.binary_search_by_key(&var.id, |known| known.id) {
            self.0.insert(at, var);
        }
    }

    pub fn remove(&mut self, var: Var) {
        self.0.retain(|known| *known != var);
    }

    #[inline]
    pub fn contains(&self, var: Var) -> bool {
        self.0.binary_search_by_key(&var.id, |known| known.id).is_ok()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Var> + '_ {
        self.0.iter().copied()
    }

    pub fn add_all(&mut self, other: &Self) {
        if self.is_empty() {
            return self.0.extend_from_slice(&other.0);
        }
        // Both are in order, so one walk finds every place.
        let mut at = 0;
        for &var in &other.0 {
            at += self.0[at..].iter().take_while(|known| known.id < var.id).count();
            if self.0.get(at).is_none_or(|known| known.id != var.id) {
                self.0.insert(at, var);
            }
        }
    }

    /// Whether writing `var` can change a value that reads these variables.
    pub fn depends_on(&self, var: Var) -> bool {
        self.contains(var) || (var.class == Class::State && self.contains(Var::ANY_STATE))
    }

    /// Whether writing any of `written` can change a value that reads these variables.
    pub fn depends_on_any(&self, written: &Self) -> bool {
        written.iter().any(|var| self.depends_on(var))
    }
}

impl FromIterator<Var> for VarSet {
    fn from_iter<I: IntoIterator<Item = Var>>(vars: I) -> Self {
        let mut set = Self::default();
        vars.into_iter().for_each(|var| set.insert(var));
        set
    }
}
