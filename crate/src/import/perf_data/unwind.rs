//! With `--call-graph dwarf`, a sample has registers and the top of the stack. The callers follow from those.

use super::mappings::{Mapping, Mappings};
use crate::import::programs::{BinaryId, Namer};
use crate::profile::BinaryKind;
use foldhash::HashMap;
use framehop::aarch64::{CacheAarch64, PtrAuthMask, UnwindRegsAarch64, UnwinderAarch64};
use framehop::x86_64::{CacheX86_64, Reg, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress};
use linux_perf_data::linux_perf_event_reader::{Regs, constants::*};
use object::{Object, ObjectSection};

type Module<'a> = framehop::Module<&'a [u8]>;

/// Why a stack has no more callers.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Root,
    /// The kernel follows only so many frame pointers.
    DepthLimit,
    /// perf has not copied more of it.
    CopyEnds,
    LacksProgram,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Processor {
    X86,
    Arm,
}

impl Processor {
    /// perf asks for all the registers that one has.
    pub fn with_registers(mask: u64) -> Option<Self> {
        match mask {
            0x1_ffff_ffff | 0x4001_ffff_ffff => Some(Self::Arm),
            _ => (mask & 0xff_ffff == 0xff_0fff).then_some(Self::X86),
        }
    }
}

enum Registers {
    X86(UnwindRegsX86_64),
    Arm(UnwindRegsAarch64),
}

impl Registers {
    /// With the addresses of the instruction and of the stack.
    fn of(processor: Processor, all: &Regs) -> Option<(Self, u64, u64)> {
        if processor == Processor::Arm {
            let [link, stack, frame, address] =
                [PERF_REG_ARM64_LR, PERF_REG_ARM64_SP, PERF_REG_ARM64_X29, PERF_REG_ARM64_PC]
                    .map(|it| all.get(it));
            // A return address may be signed in the bits above its 48.
            let own = UnwindRegsAarch64::new_with_ptr_auth_mask(
                PtrAuthMask(u64::MAX >> 16),
                link?,
                stack?,
                frame?,
            );
            return Some((Self::Arm(own), address?, stack?));
        }
        let (address, stack) = (all.get(PERF_REG_X86_IP)?, all.get(PERF_REG_X86_SP)?);
        let mut own = UnwindRegsX86_64::new(address, stack, all.get(PERF_REG_X86_BP)?);
        // A function that realigns its stack finds its frame through one of these.
        for (register, number) in [
            (Reg::RBX, PERF_REG_X86_BX),
            (Reg::R10, PERF_REG_X86_R10),
            (Reg::R13, PERF_REG_X86_R13),
        ] {
            own.set(register, all.get(number)?);
        }
        Some((Self::X86(own), address, stack))
    }
}

#[derive(Default)]
pub struct Unwinder<'a> {
    /// By mapping. Nothing if the program is missing.
    modules: HashMap<(BinaryId, u64, u64), Option<Module<'a>>>,
    x86: Option<CacheX86_64>,
    arm: Option<CacheAarch64>,
}

fn module<'a>(namer: &mut Namer<'a>, mapping: Mapping, address: u64) -> Option<Module<'a>> {
    let (code, storage) = (namer.code(mapping.binary), namer.storage());
    let file = code.build.with_section(".text")?;
    let range = |name| {
        file.section_by_name(name).map(|it| it.address()..it.address().saturating_add(it.size()))
    };
    let sections = ExplicitModuleSectionInfo {
        text_svma: range(".text"),
        got_svma: range(".got"),
        eh_frame_svma: range(".eh_frame"),
        eh_frame: storage.section(file, ".eh_frame"),
        eh_frame_hdr_svma: range(".eh_frame_hdr"),
        eh_frame_hdr: storage.section(file, ".eh_frame_hdr"),
        debug_frame: code
            .build
            .with_section(".debug_frame")
            .and_then(|it| storage.section(it, ".debug_frame")),
        ..Default::default()
    };
    let base = address.checked_sub(code.address(address.wrapping_add(mapping.shift))?)?;
    Some(Module::new(String::new(), mapping.start..mapping.end, base, sections))
}

impl<'a> Unwinder<'a> {
    /// Appends the addresses from the leaf on. That of a caller lies within its call.
    pub fn unwind(
        &mut self,
        (processor, registers, stack): (Processor, &Regs, &[u8]),
        (mappings, namer): (&mut Mappings, &mut Namer<'a>),
        addresses: &mut Vec<[u8; 8]>,
    ) -> Ending {
        let Some((mut registers, first, top)) = Registers::of(processor, registers) else {
            return Ending::Unknown;
        };
        let mut read = |address: u64| {
            // After an epilogue has popped a register, its rule still points at where it was.
            let Some(offset) = address.checked_sub(top) else {
                return if top - address <= 128 { Ok(0) } else { Err(()) };
            };
            let bytes = usize::try_from(offset).ok().and_then(|it| stack.get(it..)?.first_chunk());
            bytes.map(|&it| u64::from_le_bytes(it)).ok_or(())
        };
        let mut frame = FrameAddress::from_instruction_pointer(first);
        // Each frame takes some of the stack.
        for depth in 0..=stack.len() / 8 + 1 {
            let address = frame.address_for_lookup();
            let mapping = mappings.find(address);
            if mapping.is_some() || depth == 0 {
                addresses.push(address.to_le_bytes());
            }
            let Some(mapping) = mapping else { return Ending::Unknown };
            // Generated code has frame pointers.
            let module = if namer.kind(mapping.binary) == BinaryKind::Program {
                let known = self.modules.entry((mapping.binary, mapping.start, mapping.end));
                let Some(module) = known.or_insert_with(|| module(namer, mapping, address)) else {
                    return Ending::LacksProgram;
                };
                Some(&*module)
            } else {
                None
            };
            let next = match &mut registers {
                Registers::X86(own) => UnwinderX86_64::unwind_frame_with_module(
                    module,
                    frame,
                    own,
                    self.x86.get_or_insert_default(),
                    &mut read,
                ),
                Registers::Arm(own) => UnwinderAarch64::unwind_frame_with_module(
                    module,
                    frame,
                    own,
                    self.arm.get_or_insert_default(),
                    &mut read,
                ),
            };
            frame = match next {
                Ok(Some(caller)) => caller,
                Ok(None) | Err(framehop::Error::ReturnAddressIsNull) => return Ending::Root,
                Err(framehop::Error::CouldNotReadStack(_)) => return Ending::CopyEnds,
                Err(_) => return Ending::Unknown,
            };
        }
        Ending::Unknown
    }
}
