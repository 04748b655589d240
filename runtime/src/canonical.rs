//! Turns each of several positions that play alike into the same one.

use std::ops::Range;

use ludc_ir::{Type, Var};

use crate::Executable;

/// What cannot change the result of a position.
#[derive(Clone, Default)]
pub struct Likeness {
    /// Counters, each with the value from which all higher ones play alike.
    pub ceilings: Vec<(Var, i64)>,
    /// Symmetries of the rules. Each gives the image of every site.
    pub permutations: Vec<Vec<usize>>,
    /// The variables that those change: sets, arrays of sets, integers that are sites, and arrays by site.
    pub moving: Vec<Var>,
}

/// The words of a position that a symmetry changes, by their place in it.
enum Field {
    Set(Range<usize>),
    Site(usize),
    BySite { words: Range<usize>, len: usize, width: usize },
}

struct Symmetry {
    images: Vec<usize>,
    /// For each word of a set's image and each byte of the set, that word by the byte's value.
    tables: Vec<Vec<[u64; 256]>>,
}

#[derive(Default)]
pub(crate) struct Canoniser {
    ceilings: Vec<(usize, i64)>,
    fields: Vec<Field>,
    symmetries: Vec<Symmetry>,
    original: Vec<u64>,
    image: Vec<u64>,
}

impl Canoniser {
    pub fn new(executable: &Executable, likeness: Likeness) -> Self {
        let (set_words, place) = (executable.layout.set_words, |var| executable.places_in_position(&[var]).next());
        let mut fields = Vec::new();
        for (var, words) in likeness.moving.into_iter().filter_map(|var| Some((var, place(var)?))) {
            let info = &executable.program().vars[var];
            match var.ty {
                Type::Int => fields.push(Field::Site(words.start)),
                Type::Array => fields.push(Field::BySite { words, len: info.len, width: info.width }),
                _ => fields.extend(words.step_by(set_words).map(|start| Field::Set(start..start + set_words))),
            }
        }
        // Most images are told apart by the first field, and a set is the quickest and the most telling.
        fields.sort_by_key(|field| !matches!(field, Field::Set(_)));
        Self {
            ceilings: likeness.ceilings.into_iter().filter_map(|(var, most)| Some((place(var)?.start, most))).collect(),
            symmetries: likeness.permutations.into_iter().map(|images| Symmetry::new(images, set_words)).collect(),
            fields,
            ..Self::default()
        }
    }

    /// Lowers the counters to their ceilings, and takes the least of the position's images.
    pub fn apply(&mut self, words: &mut [u64]) {
        self.ceilings.iter().for_each(|&(at, most)| words[at] = most.min(words[at] as i64) as u64);
        let Some(first) = self.fields.first().filter(|_| !self.symmetries.is_empty()) else { return };
        words.clone_into(&mut self.original);
        words.clone_into(&mut self.image);
        for symmetry in &self.symmetries {
            symmetry.permute(first, &self.original, &mut self.image);
            if self.image[first.words().start] > words[first.words().start] {
                continue;
            }
            self.fields[1..].iter().for_each(|field| symmetry.permute(field, &self.original, &mut self.image));
            let in_order = || self.fields.iter().flat_map(Field::words);
            if in_order().map(|at| self.image[at]).lt(in_order().map(|at| words[at])) {
                words.copy_from_slice(&self.image);
            }
        }
    }
}

impl Field {
    fn words(&self) -> Range<usize> {
        match self {
            Self::Set(words) | Self::BySite { words, .. } => words.clone(),
            Self::Site(at) => *at..at + 1,
        }
    }
}

impl Symmetry {
    fn new(images: Vec<usize>, set_words: usize) -> Self {
        let table = |word: usize, sites: &[usize]| {
            let bit = |image: usize| u64::from(image / 64 == word) << (image % 64);
            let of_byte =
                |byte: usize| (0..sites.len()).filter(|at| byte >> at & 1 == 1).map(|at| bit(sites[at])).sum();
            std::array::from_fn(of_byte)
        };
        let tables = (0..set_words).map(|word| images.chunks(8).map(|sites| table(word, sites)).collect()).collect();
        Self { images, tables }
    }

    #[inline]
    fn permute(&self, field: &Field, from: &[u64], to: &mut [u64]) {
        let (from, to) = (&from[field.words()], &mut to[field.words()]);
        let bytes: &[u8] = bytemuck::cast_slice(from);
        match *field {
            Field::Set(_) => {
                for (word, tables) in to.iter_mut().zip(&self.tables) {
                    *word = tables.iter().zip(bytes).fold(0, |word, (table, &byte)| word | table[usize::from(byte)]);
                }
            }
            Field::Site(_) => to[0] = self.images.get(from[0] as usize).map_or(from[0], |&image| image as u64),
            Field::BySite { len, width, .. } => {
                let to: &mut [u8] = bytemuck::cast_slice_mut(to);
                for (element, image) in bytes.chunks(width).zip(&self.images).take(len) {
                    to[image * width..][..width].copy_from_slice(element);
                }
            }
        }
    }
}
