//! Turns addresses into frames. Each is looked up once, and a binary's files are opened when it is first met.

use super::code::{Addressing, Code};
use super::debug_info::Call;
use super::file::Storage;
use super::search::Search;
use crate::import::machine::Machine;
use crate::profile::demangle::{Parameters, readable};
use crate::profile::path::without_dots;
use crate::profile::*;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The path that perf gives it.
pub const KERNEL: &str = "[kernel.kallsyms]";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BinaryId(u32);

struct Known<'a> {
    binary: Binary,
    code_offset: u64,
    code: Option<Rc<Code<'a>>>,
}

pub struct Namer<'a> {
    search: Search<'a>,
    addressing: Addressing,
    /// That of the recorded kernel, if it is known.
    pub kernel_release: String,
    binaries: Vec<Known<'a>>,
    ids: HashMap<Binary, BinaryId>,
    /// By binary, whether the address is one to return to, and address: a range of `frames`.
    addresses: HashMap<(u32, u64), (u32, u32)>,
    frames: Vec<FrameId>,
    symbol_names: HashMap<(BinaryId, usize), NameId>,
    /// These go by the place of the debug information's text in memory.
    function_names: HashMap<usize, NameId>,
    files: HashMap<usize, NameId>,
    first_lines: HashMap<(NameId, NameId), u32>,
    checksums: BTreeMap<String, u64>,
    /// The frames that stand for code without a name.
    unnamed: HashMap<FrameId, BinaryId>,
}

impl<'a> Namer<'a> {
    pub fn new(machine: &'a dyn Machine, storage: &'a Storage, addressing: Addressing) -> Self {
        let (binaries, ids, addresses, frames, symbol_names, function_names) = Default::default();
        let (kernel_release, files, first_lines, checksums, unnamed) = Default::default();
        Self {
            search: Search { machine, storage },
            addressing,
            kernel_release,
            binaries,
            ids,
            addresses,
            frames,
            symbol_names,
            function_names,
            files,
            first_lines,
            checksums,
            unnamed,
        }
    }

    /// `code_offset` is where in its file a mapping of its code starts.
    pub fn binary(&mut self, binary: Binary, code_offset: u64) -> BinaryId {
        *self.ids.entry(binary).or_insert_with_key(|binary| {
            self.binaries.push(Known { binary: binary.clone(), code_offset, code: None });
            BinaryId(self.binaries.len() as u32 - 1)
        })
    }

    pub fn kind(&self, id: BinaryId) -> BinaryKind {
        self.binaries[id.0 as usize].binary.kind
    }

    pub fn storage(&self) -> &'a Storage {
        self.search.storage
    }

    pub fn code(&mut self, id: BinaryId) -> Rc<Code<'a>> {
        let Known { binary, code_offset, code } = &self.binaries[id.0 as usize];
        if let Some(code) = code {
            return code.clone();
        }
        let code = Rc::new(match binary.kind {
            BinaryKind::Program => {
                Code::of_program(self.search, binary, self.addressing, *code_offset)
            }
            BinaryKind::Kernel if binary.path != KERNEL => {
                let kernel = self.binaries.iter().position(|it| {
                    it.binary.kind == BinaryKind::Kernel && it.binary.path == KERNEL
                });
                kernel.map_or_else(Code::default, |at| self.code(BinaryId(at as u32)).of_module())
            }
            BinaryKind::Kernel | BinaryKind::Jit => {
                Code::of_list(self.search, binary, &self.kernel_release)
            }
            BinaryKind::KernelFunction | BinaryKind::Anonymous => Code::default(),
        });
        self.binaries[id.0 as usize].code.insert(code).clone()
    }

    /// Callers first. There is more than one where functions are inlined.
    #[inline]
    pub fn frames(
        &mut self,
        id: BinaryId,
        address: u64,
        is_return: bool,
        frames: &mut Frames,
    ) -> &[FrameId] {
        let key = (id.0 << 1 | u32::from(is_return), address);
        let (start, end) = match self.addresses.get(&key) {
            Some(&known) => known,
            None => {
                let start = self.frames.len() as u32;
                self.look_up(id, address, is_return, frames);
                *self.addresses.entry(key).or_insert((start, self.frames.len() as u32))
            }
        };
        &self.frames[start as usize..end as usize]
    }

    #[inline(never)]
    fn look_up(&mut self, id: BinaryId, recorded: u64, is_return: bool, frames: &mut Frames) {
        let code = self.code(id);
        let binary = &self.binaries[id.0 as usize].binary;
        let kind = match binary.kind {
            BinaryKind::Kernel | BinaryKind::KernelFunction => FrameKind::Kernel,
            BinaryKind::Jit => FrameKind::Jit,
            BinaryKind::Program | BinaryKind::Anonymous => FrameKind::Plain,
        };
        let module = frames.optional_name(binary.file_name());
        let frame = |name| Frame { module, ..Frame::new(name, kind) };
        let found = code.address(recorded).and_then(|it| Some((it, code.symbols.find(it)?)));
        let Some((address, symbol)) = found else {
            let name = match binary.kind {
                BinaryKind::KernelFunction => frames.names.intern(&binary.path),
                _ => frames.names.intern(&Frames::unknown_name(binary.file_name())),
            };
            let unnamed = frames.intern(frame(name));
            self.unnamed.entry(unnamed).or_insert(id);
            return self.frames.push(unnamed);
        };
        let name = self.symbol_names.entry((id, symbol));
        let outermost =
            frame(*name.or_insert_with(|| frames.names.intern(&code.symbols.title(symbol))));
        // The call lies before the address that it returns to.
        let address = address.wrapping_sub(is_return.into());
        let debug_info =
            code.debug_info.as_ref().filter(|_| code.symbols.find(address) == Some(symbol));
        let calls = debug_info.map(|it| it.calls(address)).unwrap_or_default();
        if calls.is_empty() {
            self.frames.push(frames.intern(outermost));
        }
        for (depth, call) in calls.iter().rev().enumerate() {
            let mut frame = match depth {
                0 => outermost,
                _ => Frame {
                    name: self.function_name(call, frames),
                    kind: FrameKind::Inlined,
                    ..outermost
                },
            };
            if !call.file.is_empty() {
                frame.file = *self.files.entry(call.file.as_ptr().addr()).or_insert_with(|| {
                    let path = without_dots(call.file);
                    let checksum = debug_info.and_then(|it| it.checksum(address, call.file));
                    self.checksums
                        .extend(checksum.map(|it| (without_home(&path).into_owned(), it)));
                    frames.names.intern(&path)
                });
                let first_line =
                    || debug_info.and_then(|it| it.first_line(address, call)).unwrap_or(0);
                frame.line =
                    *self.first_lines.entry((frame.name, frame.file)).or_insert_with(first_line);
                frame.current_line = call.line;
            }
            self.frames.push(frames.intern(frame));
        }
    }

    fn function_name(&mut self, call: &Call, frames: &mut Frames) -> NameId {
        *self.function_names.entry(call.name.as_ptr().addr()).or_insert_with(|| {
            frames.required_name(&readable(&String::from_utf8_lossy(call.name), Parameters::Omit))
        })
    }

    /// Whether a frame of its own making stands for code without a name.
    pub fn is_unnamed(&self, frame: FrameId) -> bool {
        self.unnamed.contains_key(&frame)
    }

    /// Has another frame count as such code.
    pub fn add_unnamed(&mut self, frame: FrameId, id: BinaryId) {
        self.unnamed.insert(frame, id);
    }

    /// Tells a profile of the binaries that it has addresses in.
    pub fn describe(mut self, profile: &mut Profile) {
        let Stacks { frames, tree } = &*profile.stacks;
        let mut counts = vec![0u64; frames.all().len()];
        if let Body::Sampled(samples) = &profile.body {
            let samples = samples.events[0].samples().into_iter().flat_map(Column::iter);
            samples.for_each(|it| counts[tree.label(it.node).index()] += 1);
        }
        for (frame, id) in self.unnamed {
            self.binaries[id.0 as usize].binary.unnamed_samples += counts[frame.index()];
        }
        let is_unread = |it: &Known| {
            it.code.as_ref().is_some_and(|it| {
                it.debug_info.is_none() && it.build.with_section(".debug_info").is_some()
            })
        };
        for known in self.binaries.iter().filter(|it| is_unread(it)) {
            let name = known.binary.file_name();
            profile.notices.push(Notice::remark(format!(
                "The debug information of {name} cannot be read, so it has no lines or inlined frames."
            )));
        }
        let met = |it: Known| Some(Binary { found: it.code?.build.found, ..it.binary });
        let origin = &mut profile.origin;
        origin.binaries = self.binaries.into_iter().filter_map(met).collect();
        (origin.has_lines, origin.checksums) = (frames.has_files(), self.checksums);
    }
}
