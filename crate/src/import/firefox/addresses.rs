//! samply saves addresses. They are named as those of perf.data are, where the programs are at hand.

use crate::error::Result;
use crate::import::json::Text;
use crate::import::machine::Machine;
use crate::import::programs::{Addressing, BinaryId, KERNEL, Namer, Storage};
use crate::profile::*;
use foldhash::HashMap;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Library {
    pub name: Text,
    path: Text,
    code_id: Text,
    breakpad_id: Text,
}

impl Library {
    fn binary(&self) -> Binary {
        let kind = if self.path.0 == KERNEL { BinaryKind::Kernel } else { BinaryKind::Program };
        let path = if self.path.0.is_empty() { &self.name.0 } else { &self.path.0 }.clone();
        // Breakpad's id is the build id on macOS. Elsewhere it fits no file, and so keeps another build from being taken.
        let id = if self.code_id.0.is_empty() { &self.breakpad_id } else { &self.code_id };
        Binary { kind, path, build_id: id.0.clone(), ..Binary::default() }
    }
}

/// By name. Nothing where two builds have one.
fn binaries<'a>(libraries: &'a [Library], namer: &mut Namer) -> HashMap<&'a str, Option<BinaryId>> {
    let mut all = HashMap::default();
    for library in libraries {
        let id = Some(namer.binary(library.binary(), 0));
        all.entry(&*library.name.0)
            .and_modify(|known| *known = id.filter(|_| *known == id))
            .or_insert(id);
    }
    all
}

pub fn name(profile: &mut Profile, libraries: &[Library], machine: &dyn Machine) -> Result<()> {
    let storage = Storage::default();
    let mut namer = Namer::new(machine, &storage, Addressing::Relative);
    let (binaries, Stacks { frames, tree }) =
        (binaries(libraries, &mut namer), Rc::make_mut(&mut profile.stacks));
    let address = |(at, frame): (usize, &Frame)| {
        let module = &frames.names[frame.module];
        let digits = frames.names[frame.name].strip_prefix(module)?.strip_prefix("+0x")?;
        Some((FrameId::at(at), (*binaries.get(module)?)?, u64::from_str_radix(digits, 16).ok()?))
    };
    let addresses = Vec::from_iter(frames.all().iter().enumerate().filter_map(address));
    let (mut named, has_addresses) = (HashMap::default(), !addresses.is_empty());
    for (frame, binary, address) in addresses {
        // samply has moved each address to return to into its call.
        let called = namer.frames(binary, address, false, frames).to_vec();
        match namer.is_unnamed(called[0]) {
            true => namer.add_unnamed(frame, binary),
            false => _ = named.insert(frame, called),
        }
    }
    if let Body::Sampled(samples) = &mut profile.body
        && !named.is_empty()
    {
        let (mut new, mut nodes) = (TreeBuilder::default(), vec![NodeId::ROOT]);
        for (_, parent, frame) in tree.iter() {
            let called = named.get(&frame).map_or(std::slice::from_ref(&frame), Vec::as_slice);
            nodes.push(called.iter().fold(nodes[parent.index()], |node, &it| new.child(node, it)));
        }
        *tree = new.finish();
        check_depth(tree.greatest_depth())?;
        for event in &mut samples.events {
            if let EventWeights::BySample(all) = &mut event.weights {
                (0..all.len()).for_each(|at| all[at].node = nodes[all[at].node.index()]);
            }
        }
    }
    if has_addresses {
        namer.describe(profile);
    }
    Ok(())
}
