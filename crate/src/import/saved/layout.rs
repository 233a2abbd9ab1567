//! What the writer and the reader of a saved report agree on. `docs/report-format.md` describes it.

use crate::profile::{Derived, FrameKind, NoticeKind, Producer};

/// The zero keeps it from being taken for text.
pub const MAGIC: &[u8] = b"selftime report\0";
/// It rises only if an earlier reader would misread a report. A new column needs no new version.
pub const VERSION: u64 = 1;

macro_rules! fields {
    ($($field:ident = $name:literal,)*) => {
        /// A column of numbers. One of texts holds their positions in the report's list of texts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($field),* }

        impl Field {
            pub const NAMES: &[&str] = &[$($name),*];
        }
    };
}

fields! {
    TextLength = "text.length",
    TextBytes = "text.bytes",

    Profiles = "report.profiles",
    ViewFields = "report.view_fields",
    ViewName = "report.view_name",
    ViewValue = "report.view_value",

    SourcePath = "source.path",
    SourceText = "source.text",

    Name = "profile.name",
    SideTitle = "profile.side_title",
    IsBase = "profile.is_base",
    Fingerprint = "profile.fingerprint",
    Others = "profile.others",
    Format = "profile.format",
    Producer = "profile.producer",
    Command = "profile.command",
    Started = "profile.started_us",
    Derived = "profile.derived",
    NeedsSymbols = "profile.needs_symbols",
    HasModules = "profile.has_modules",
    HasLines = "profile.has_lines",
    IsUnended = "profile.is_unended",
    Notices = "profile.notices",
    Artifacts = "profile.artifacts",
    Symbols = "profile.symbols",
    Frames = "profile.frames",
    Nodes = "profile.nodes",
    Percentiles = "profile.percentiles",
    Body = "profile.body",
    HasStep = "profile.has_step",
    Items = "profile.items",

    ItemSpelling = "item.spelling",
    ItemName = "item.name",
    ItemModule = "item.module",
    ItemPlace = "item.place",
    ItemMacro = "item.macro",
    ItemAbout = "item.about",
    ItemIsOwn = "item.is_own",

    BuildCommand = "build.command",
    BuildCompiler = "build.compiler",
    BuildHost = "build.host",
    BuildCores = "build.cores",
    IsWarm = "build.is_warm",
    IsCutShort = "build.is_cut_short",

    StepId = "step.id",
    IsScriptRun = "step.is_script_run",
    StepWaits = "step.waits",
    StepWaitsFor = "step.waits_for",
    StepStarted = "step.started_us",
    StepDuration = "step.duration_us",
    StepCpu = "step.cpu_us",
    StepPeak = "step.peak_bytes",
    StepReason = "step.reason",
    StepCollecting = "step.collecting_us",
    StepMacros = "step.macros",
    MacroName = "macro.name",
    MacroBytes = "macro.bytes",

    PackageName = "package.name",
    PackageVersion = "package.version",
    IsOwn = "package.is_own",
    Links = "package.links",
    Dependencies = "package.dependencies",

    DependencyPackage = "dependency.package",
    DependencyPlace = "dependency.place",
    Uses = "dependency.uses",
    FirstUse = "dependency.first_use",
    SpareFeatures = "dependency.spare_features",
    SpareFeature = "dependency.spare_feature",
    SparedPackages = "dependency.spared_packages",
    SparedPackage = "dependency.spared_package",
    Trimmed = "dependency.trimmed",
    TrimmedPlace = "dependency.trimmed_place",

    NoticeKind = "notice.kind",
    NoticeText = "notice.text",

    ArtifactName = "artifact.name",
    ArtifactBytes = "artifact.bytes",

    SymbolId = "symbol.id",
    SymbolName = "symbol.name",
    SymbolFile = "symbol.file",
    SymbolLine = "symbol.line",
    SymbolColumn = "symbol.column",

    FrameName = "frame.name",
    FrameKind = "frame.kind",
    FrameModule = "frame.module",
    FrameFile = "frame.file",
    FrameLine = "frame.line",
    FrameCurrentLine = "frame.current_line",
    Checksums = "checksum.count",
    ChecksumFile = "checksum.file",
    Checksum = "checksum.value",
    KeyedStacks = "keyed.count",
    KeyedNode = "keyed.node",
    KeyedText = "keyed.text",
    KeyedWeight = "keyed.weight",

    NodeParent = "node.parent",
    NodeFrame = "node.frame",

    CallsId = "percentiles.calls_id",
    Min = "percentiles.min",
    Median = "percentiles.median",
    P90 = "percentiles.p90",
    P99 = "percentiles.p99",
    OfRecursions = "percentiles.of_recursions",
    FirstBucket = "percentiles.first_bucket",
    Buckets = "percentiles.buckets",
    BucketCount = "percentiles.bucket_count",

    UnitName = "unit.name",
    UnitPerSecond = "unit.per_second",
    UnitDecimals = "unit.decimals",

    Threads = "thread.count",
    ThreadId = "thread.id",
    ThreadName = "thread.name",
    ProcessId = "thread.process",
    ProcessName = "thread.process_name",
    ThreadStart = "thread.start",
    ThreadLength = "thread.length",
    ThreadSpans = "thread.spans",
    ThreadUnfinished = "thread.unfinished",

    TraceEvents = "trace.events",
    IsAsync = "trace.is_async",
    HasKeys = "trace.has_keys",
    TimeStep = "trace.time_step",
    CacheHits = "trace.cache_hits",
    HitName = "trace.cache_hit_name",
    HitCount = "trace.cache_hit_count",
    IsCondensed = "trace.is_condensed",
    LeastDuration = "trace.least_duration",
    HasRange = "trace.has_range",
    RangeFrom = "trace.range_from",
    RangeTo = "trace.range_to",
    AreKeysWhole = "trace.are_keys_whole",
    ListedKeys = "trace.listed_keys",
    MostPooled = "trace.most_pooled",
    LocalCrate = "trace.local_crate",

    KeyText = "key.text",
    KeyIsPooled = "key.is_pooled",

    SpanUp = "span.up",
    SpanChild = "span.child",
    SpanKey = "span.key",
    SpanGap = "span.gap",
    SpanDuration = "span.duration",

    SumUp = "sum.up",
    SumChild = "sum.child",
    SumKey = "sum.key",
    SumSelf = "sum.self",
    SumCalls = "sum.calls",
    SumExcess = "sum.excess",
    SumLongest = "sum.longest",

    Events = "event.count",
    EventName = "event.name",
    HasSamples = "event.has_samples",
    Samples = "event.samples",
    HasTimes = "event.has_times",
    FirstTime = "event.first_time",
    TimeLength = "event.time_length",
    StackWeight = "event.stack_weight",

    SampleTime = "sample.time",
    SampleWeight = "sample.weight",
    SampleNode = "sample.node",
    SampleThread = "sample.thread",

    SummaryTotal = "summary.total",
    Rows = "summary.rows",
    RowName = "summary.name",
    RowSelf = "summary.self",
    RowTotal = "summary.total_of_row",
    RowBlocked = "summary.blocked",
    RowLoad = "summary.incremental_load",
    RowHashing = "summary.incremental_hashing",
    RowCount = "summary.count",
    RowHits = "summary.cache_hits",
    RowMisses = "summary.cache_misses",
}

/// A value is stored as its position in its list, so these only ever grow at their ends.
pub const FRAME_KINDS: [FrameKind; FrameKind::COUNT] = {
    use FrameKind::*;
    [
        Plain,
        Query,
        Activity,
        LlvmPass,
        Blocked,
        IncrementalLoad,
        IncrementalHashing,
        Thread,
        Kernel,
        Jit,
        Inlined,
        Gap,
    ]
};
pub const NOTICE_KINDS: [NoticeKind; 4] =
    [NoticeKind::Routine, NoticeKind::Remark, NoticeKind::Skipped, NoticeKind::Incomplete];
pub const DERIVED: [Derived; 4] =
    [Derived::Never, Derived::Sometimes, Derived::Usually, Derived::Always];
pub const PRODUCERS: [Option<Producer>; 4] =
    [None, Some(Producer::Rustc), Some(Producer::Llvm), Some(Producer::Clang)];

pub const TRACE: &str = "trace";
pub const SAMPLES: &str = "samples";
pub const SUMMARY: &str = "summary";

/// What a span's key is stored as. Any greater number counts back from the newest key.
pub const NO_KEY: u64 = 0;
pub const CALLERS_KEY: u64 = 1;
pub const NEW_KEY: u64 = 2;

/// The hexadecimal digits of one digest in [`Field::ListedKeys`].
pub const DIGEST_DIGITS: usize = 12;

/// The columns that say where a real span or a sum is, and what its key is.
pub fn place_fields(is_summed: bool) -> [Field; 3] {
    match is_summed {
        true => [Field::SumUp, Field::SumChild, Field::SumKey],
        false => [Field::SpanUp, Field::SpanChild, Field::SpanKey],
    }
}
