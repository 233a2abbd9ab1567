//! Follows threads, processes and their memory through a recording.

use super::events::{Events, text};
use super::mappings::{Mapping, Mappings};
use super::stacks::Path;
use crate::error::{Result, fail};
use crate::import::programs::{KERNEL, Namer};
use crate::import::source::integer;
use crate::limits;
use crate::profile::{Binary, BinaryKind, NodeId, hexadecimal};
use foldhash::HashMap;
use linux_perf_data::linux_perf_event_reader::constants::*;
use linux_perf_data::linux_perf_event_reader::*;

/// The code that boots the kernel lies beyond the end that perf gives, and stays on the idle thread's stack.
const KERNEL_BYTES: u64 = 256 << 20;
const EXECUTABLE: u32 = 4;
/// Memory of these names has no file behind it.
const WITHOUT_FILE: [&str; 6] =
    ["//anon", "/dev/zero", "/anon_hugepage", "[stack", "[heap]", "/SYSV"];

#[derive(Default)]
pub struct Thread {
    pub name: Option<String>,
    /// Once it has a sample under that name: its position in the profile, and its root.
    pub listed: Option<(u32, NodeId)>,
    pub path: Path,
    /// That of its process when the path was made.
    pub version: u64,
}

#[derive(Default)]
pub struct Process {
    pub mappings: Mappings,
    /// It rises whenever they change.
    pub version: u64,
}

#[derive(Default)]
pub struct Tasks {
    /// By the ids of process and thread.
    pub threads: HashMap<(i32, i32), Thread>,
    pub processes: HashMap<i32, Process>,
    pub kernel: Mappings,
    kernel_start: u64,
    copied_mappings: usize,
}

/// What the two kinds of record say of a mapping.
struct Mapped {
    process: i32,
    start: u64,
    length: u64,
    offset: u64,
    path: String,
    build_id: Option<String>,
    is_code: bool,
    is_kernel: bool,
}

impl Tasks {
    fn fork(&mut self, fork: &ForkOrExitRecord, misc: u16) -> Result<()> {
        let name = self.threads.get(&(fork.ppid, fork.ptid)).and_then(|it| it.name.clone());
        self.threads.insert((fork.pid, fork.tid), Thread { name, ..Thread::default() });
        // perf makes up such a record for each process that was there before it, and lists its mappings.
        if fork.pid != fork.ppid && fork.pid == fork.tid && misc & PERF_RECORD_MISC_FORK_EXEC == 0 {
            let mappings =
                self.processes.get(&fork.ppid).map(|it| it.mappings.clone()).unwrap_or_default();
            self.copied_mappings += mappings.count();
            let process = self.processes.entry(fork.pid).or_default();
            (process.mappings, process.version) = (mappings, process.version + 1);
        }
        if self.copied_mappings > limits::INHERITED_MAPPINGS {
            fail!(
                Limit,
                "The processes of this recording inherit over 20 million mappings, which is the limit."
            );
        }
        Ok(())
    }

    fn map(&mut self, mapped: Mapped, events: &Events, namer: &mut Namer) {
        let Mapped { process, start, offset, mut path, mut length, is_code, is_kernel, .. } =
            mapped;
        let has_file = !WITHOUT_FILE.iter().any(|it| path.starts_with(it));
        let kind = match () {
            () if is_kernel => BinaryKind::Kernel,
            () if has_file && is_code => BinaryKind::Program,
            () if is_code => BinaryKind::Jit,
            () => BinaryKind::Anonymous,
        };
        if kind == BinaryKind::Jit {
            path = format!("/tmp/perf-{process}.map");
        } else if is_kernel && path.starts_with(KERNEL) {
            (path, self.kernel_start) = (KERNEL.to_owned(), offset);
            length = if start == 0 { 0 } else { length.max(KERNEL_BYTES) };
        }
        let build_id =
            mapped.build_id.or_else(|| events.build_ids.get(&path).cloned()).unwrap_or_default();
        let kernel_start = if is_kernel { self.kernel_start } else { 0 };
        let binary = namer
            .binary(Binary { kind, path, build_id, kernel_start, ..Binary::default() }, offset);
        let shift = if kind == BinaryKind::Program { offset.wrapping_sub(start) } else { 0 };
        let mapping = Mapping { start, end: start.saturating_add(length), shift, binary };
        if is_kernel {
            self.kernel.insert(mapping);
        } else {
            let process = self.processes.entry(process).or_default();
            process.mappings.insert(mapping);
            process.version += 1;
        }
    }

    /// The kernel has made a function, as for a BPF program.
    fn add_kernel_function(&mut self, body: &[u8], namer: &mut Namer) {
        let Some(name) = body.get(16..).filter(|_| integer::<2>(body, 14) == 0) else { return };
        let binary =
            Binary { kind: BinaryKind::KernelFunction, path: text(name), ..Binary::default() };
        let (start, binary) = (integer::<8>(body, 0), namer.binary(binary, 0));
        self.kernel.insert(Mapping {
            start,
            end: start.saturating_add(integer::<4>(body, 8)),
            shift: 0,
            binary,
        });
    }

    /// An exec keeps the old mappings, as in perf: the samples within it are still called from those.
    pub fn add(
        &mut self,
        record: EventRecord,
        misc: u16,
        events: &Events,
        namer: &mut Namer,
    ) -> Result<()> {
        let mapped = |process, start, length, offset, path: RawData, is_code| Mapped {
            process,
            start,
            length,
            offset,
            path: text(&path.as_slice()),
            build_id: None,
            is_code,
            is_kernel: CpuMode::from_misc(misc) == CpuMode::Kernel,
        };
        match record {
            EventRecord::Fork(fork) => self.fork(&fork, misc)?,
            EventRecord::Comm(comm) => {
                let name = Some(text(&comm.name.as_slice()));
                self.threads.insert((comm.pid, comm.tid), Thread { name, ..Thread::default() });
            }
            EventRecord::Mmap(it) => {
                let mapped = mapped(
                    it.pid,
                    it.address,
                    it.length,
                    it.page_offset,
                    it.path,
                    it.is_executable,
                );
                self.map(mapped, events, namer);
            }
            EventRecord::Mmap2(it) => {
                let is_code = it.protection & EXECUTABLE != 0;
                let mut mapped =
                    mapped(it.pid, it.address, it.length, it.page_offset, it.path, is_code);
                if let Mmap2FileId::BuildId(id) = &it.file_id {
                    mapped.build_id = Some(hexadecimal(id));
                }
                self.map(mapped, events, namer);
            }
            EventRecord::Raw(raw) if raw.record_type == RecordType::KSYMBOL => {
                self.add_kernel_function(&raw.data.as_slice(), namer)
            }
            _ => {}
        }
        Ok(())
    }
}
