//! The board with the numbers and names that rules call its parts by.

use ludc_compiler::equipment::{Contents, Equipment, Track};
use ludc_compiler::lower::{Lowering, Watcher};
use ludc_grammar::Selection;

use super::grid::{beside, draw};
use crate::{Error, Lowered, Source};

/// The sites of each region, unless they depend on the position.
#[derive(Default)]
struct Regions(Vec<Option<Vec<usize>>>);

impl Watcher for Regions {
    fn finished(&mut self, cx: &mut Lowering) {
        self.0.extend(cx.constant_regions());
    }
}

/// The sites with their numbers and coordinates, then the hands, the regions and the tracks.
pub fn board(source: Source, selection: &Selection) -> Result<String, Error> {
    let (lowered, Regions(regions)) = Lowered::watched(source, selection, Regions::default())?;
    let equipment = &*lowered.rules.equipment;
    let kind = equipment.board.default_type();
    let sites = equipment.board.sites(kind);
    let mut text = format!("{}: {} {}\n\n", lowered.rules.program.name, sites.len(), kind.plural());
    text += &beside(&draw(sites, |site| site.to_string()), &draw(sites, |site| sites.label(site).to_owned()));
    for container in &equipment.containers[1..] {
        text +=
            &format!("\n{}{}: {}\n", container.name, owned_by(equipment, container.owner), numbers(container.range()));
    }
    for (region, members) in equipment.regions.iter().zip(regions) {
        text += &format!("\nRegion \"{}\"{}: ", region.name, owned_by(equipment, region.owner));
        text += &match (&region.contents, members) {
            (Contents::Static(families), _) => {
                families.iter().map(|family| family.name()).collect::<Vec<_>>().join(", ") + "\n"
            }
            (_, None) => "depends on the position\n".to_owned(),
            (_, Some(members)) => {
                let drawing =
                    draw(sites, |site| if members.binary_search(&site).is_ok() { "#" } else { "·" }.to_owned());
                format!("{}\n{}\n", numbers(members), drawing.join("\n"))
            }
        };
    }
    text.extend(equipment.tracks.iter().map(|track| describe_track(equipment, track)));
    Ok(text)
}

fn describe_track(equipment: &Equipment, track: &Track) -> String {
    let route = track.steps.iter().map(|step| if step.site == -2 { "End".to_owned() } else { step.site.to_string() });
    let sites = equipment.board.sites(equipment.board.default_type());
    let step_at = |site| {
        track
            .steps
            .iter()
            .position(|step| step.site == site as i32)
            .map_or("·".to_owned(), |step| (step + 1).to_string())
    };
    format!(
        "\nTrack \"{}\"{}: {}{}\nThe order in which it reaches them:\n{}\n",
        track.name,
        owned_by(equipment, track.owner),
        route.collect::<Vec<_>>().join(" "),
        if track.looped { ", and round again" } else { "" },
        draw(sites, step_at).join("\n"),
    )
}

fn owned_by(equipment: &Equipment, owner: usize) -> String {
    match owner {
        0 => String::new(),
        _ if owner == equipment.players + 1 => " (shared)".to_owned(),
        _ => format!(" of P{owner}"),
    }
}

/// Ascending numbers as a game would write them, with `..` for a run.
fn numbers(sites: impl IntoIterator<Item = usize>) -> String {
    let sites: Vec<usize> = sites.into_iter().collect();
    let run = |run: &[usize]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
    };
    format!("{{{}}}", sites.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(" "))
}
